package login

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever is pasted, Reins fetches only this login's own callback.
func FuzzPastedAddress(f *testing.F) {
	f.Add("http://localhost:62345/?code=c&state=s")
	f.Add(" 127.0.0.1:62345/other?\nstate=s&error=e#x")
	f.Add("http://localhost:62345@example.com/?code=c&state=s&state=t")
	f.Fuzz(func(t *testing.T, pasted string) {
		address, err := callbackAddress("https://example.com/login?state=s&redirect_uri=http://localhost:62345/done", pasted)
		if err != nil {
			require.ErrorIs(t, err, errWrongAddress)
			return
		}
		require.Regexp(t, `^http://localhost:62345/done\?[\w%&=+.~-]+$`, address.String())
		require.Equal(t, []string{"s"}, address.Query()["state"])
	})
}
