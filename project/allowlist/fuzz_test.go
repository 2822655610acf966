package allowlist

import (
	"path"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
)

// Where Junie's globs mean the same as the standard library's, they match the same.
func FuzzPattern(f *testing.F) {
	f.Add("go vet *", "go vet ./a")
	f.Add("é?.(x)|$", "éa.(x)|$")
	f.Add("tar -[!x-z]f **", "tar -tf a/b")
	f.Fuzz(func(t *testing.T, pattern, subject string) {
		got := matches(api.AllowRule{Pattern: pattern}, subject)
		// path.Match lets a star take part of a character, so it cannot judge a ? after one.
		differs := strings.ContainsAny(pattern, `[\`) || strings.Contains(pattern, "**") || strings.Contains(pattern, "*?")
		if differs || !utf8.ValidString(pattern) || !utf8.ValidString(subject) {
			return
		}
		want, err := path.Match(pattern, subject)
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}
