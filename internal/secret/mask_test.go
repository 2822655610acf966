package secret

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/internal/seeded"
)

func inPieces(t *rapid.T, text string) io.Reader {
	var pieces []io.Reader
	for text != "" {
		n := rapid.IntRange(1, len(text)).Draw(t, "cut")
		pieces, text = append(pieces, strings.NewReader(text[:n])), text[n:]
	}
	return io.MultiReader(pieces...)
}

func TestAStreamIsMaskedHoweverItIsCut(t *testing.T) {
	const key = "sk-sk-0123456789"
	var m Masker
	m.Add(key)
	seeded.Check(t, 300, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{key, "sk-", key[:9], "é ", "\n"})).Draw(t, "text"), "")
		got, err := io.ReadAll(m.Reader(inPieces(t, text)))
		require.NoError(t, err)
		require.Equal(t, strings.ReplaceAll(text, key, Masked), string(got))
	})
}

func TestEverySecretIsFoundWhereverItLies(t *testing.T) {
	seeded.Check(t, 2000, func(t *rapid.T) {
		var m Masker
		keys := rapid.SliceOfN(rapid.StringMatching(`[abcé]{8,40}`), 1, 4).Draw(t, "keys")
		for _, key := range keys {
			m.Add(key)
		}
		padding, key := rapid.StringMatching(`[abx]{0,40}`), rapid.SampledFrom(keys).Draw(t, "key")
		masked := m.Mask(padding.Draw(t, "before") + key + padding.Draw(t, "after"))
		require.Contains(t, masked, Masked)
		require.NotContains(t, masked, key)
	})
}

func TestPlaceholdersStayAndEscapedKeysGo(t *testing.T) {
	var m Masker
	m.Add("dummy")
	m.Add(`back\slash-key`)
	require.JSONEq(t, `{"dummy":"`+Masked+`"}`, m.Mask(`{"dummy":"back\\slash-key"}`))
}

func TestATerminalShowsOnlyTheStartOfAKeyHoweverItIsCut(t *testing.T) {
	const key = "sk-sk-0123456789"
	var m Masker
	m.Add(key)
	seeded.Check(t, 300, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{key, "sk-", key[:12], "é ", "\n"})).Draw(t, "text")
		text := strings.Join(parts, "")
		got, err := io.ReadAll(m.TerminalReader(inPieces(t, text)))
		require.NoError(t, err)
		start := `(s|sk|sk-|sk-s|sk-sk|sk-sk-|sk-sk-0|sk-sk-01)?`
		require.Regexp(t, "^"+strings.ReplaceAll(text, key, start+regexp.QuoteMeta(Masked))+"$", string(got))
	})
}

func TestATerminalEchoesAWordThatBeginsLikeAKey(t *testing.T) {
	var m Masker
	m.Add("github_pat_0123456789")
	screen, echo := m.TerminalReader(iotest.OneByteReader(strings.NewReader("github_x"))), make([]byte, 100)
	for _, letter := range "github_x" {
		n, err := screen.Read(echo)
		require.NoError(t, err)
		require.Equal(t, string(letter), string(echo[:n]))
	}
}

func TestNames(t *testing.T) {
	for name := range strings.FieldsSeq("API_KEY apiKey x-api-key ACCESSKEY GH_PAT DB_PASS MYSQL_PWD NPM_AUTHTOKEN SECRETS SECRET_URL PGPASSWORD Authorization") {
		require.True(t, Named(name), name)
	}
	for name := range strings.FieldsSeq("PATH KEYBOARD --monkey --max-tokens --author TOKEN_FILE authUrl SSH_AUTH_SOCK COMPASS") {
		require.False(t, Named(name), name)
	}
}
