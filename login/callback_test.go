package login

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
)

const junieLink = "https://junie.jetbrains.com/cli-auth?client_id=junie-cli&state=S1&code_challenge=c&redirect_uri=http://localhost:62345"

func TestOnlyThisLoginsAddressIsFetched(t *testing.T) {
	for _, pasted := range []string{
		"http://localhost:62345/?code=C&state=S1",
		"  localhost:62345/?code=C&\r\n state=S1\n",
		"127.0.0.1:62345?state=S1&code=C",
		"HTTP://[::1]:62345/other/path?code=C&state=S1#end",
	} {
		address, err := callbackAddress(junieLink, pasted)
		require.NoError(t, err, pasted)
		require.Equal(t, "http://localhost:62345?code=C&state=S1", address.String())
	}
	for _, pasted := range []string{
		"", "C", junieLink,
		"http://localhost:62346/?code=C&state=S1",
		"http://localhost/?code=C&state=S1",
		"http://localhost:62345/?code=C&state=S2",
		"http://localhost:62345/?code=C&state=S1&state=S2",
		"http://localhost:62345/?code=C",
		"http://localhost:62345/?state=S1",
		"http://localhost.example.com:62345/?code=C&state=S1",
		"http://localhost:62345@example.com:62345/?code=C&state=S1",
		"file://localhost:62345/?code=C&state=S1",
	} {
		_, err := callbackAddress(junieLink, pasted)
		require.ErrorIs(t, err, errWrongAddress, pasted)
	}
	_, err := callbackAddress("https://junie.jetbrains.com/cli-auth?state=S1&redirect_uri=http://example.com:62345", "localhost:62345/?code=C&state=S1")
	require.ErrorIs(t, err, errWrongAddress)
}

// The wording is that of the real programs, from their source.
func TestLinksAndCodesAreFound(t *testing.T) {
	for _, c := range []struct {
		paste      agents.Paste
		lines      []string
		link, code string
	}{
		{"", []string{"To authenticate, visit https://github.com/login/device and enter code AB12-CD34"}, "https://github.com/login/device", "AB12-CD34"},
		{"", []string{
			"1. Open this link in your browser and sign in to your account", "   \x1b[94mhttps://auth.openai.com/codex/device\x1b[0m",
			"2. Enter this one-time code (expires in 15 minutes)", "   \x1b[94mAB12-CD345\x1b[0m",
		}, "https://auth.openai.com/codex/device", "AB12-CD345"},
		{agents.PasteCode, []string{"If the browser didn't open, visit:", "https://claude.ai/oauth/authorize?x=ABCD-EFGH"}, "https://claude.ai/oauth/authorize?x=ABCD-EFGH", ""},
		{agents.PasteAddress, []string{"  " + junieLink[:60], "  " + junieLink[60:], "Waiting"}, junieLink, ""},
		{agents.PasteAddress, []string{`{"url":"` + junieLink + `"}`}, junieLink, ""},
	} {
		var found [][2]string
		finder := linkFinder{prefix: "https://", paste: c.paste, found: func(link, code string) { found = append(found, [2]string{link, code}) }}
		for _, line := range c.lines {
			finder.read(line)
		}
		require.Equal(t, [][2]string{{c.link, c.code}}, found)
	}
}
