package secret

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/internal/seeded"
)

func TestAStreamIsMaskedHoweverItIsCut(t *testing.T) {
	const key = "sk-sk-0123456789"
	var m Masker
	m.Add(key)
	seeded.Check(t, 300, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{key, "sk-", key[:9], "é ", "\n"})).Draw(t, "text"), "")
		var pieces []io.Reader
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			pieces, rest = append(pieces, strings.NewReader(rest[:n])), rest[n:]
		}
		got, err := io.ReadAll(m.Reader(io.MultiReader(pieces...)))
		require.NoError(t, err)
		require.Equal(t, strings.ReplaceAll(text, key, Masked), string(got))
	})
}

func TestPlaceholdersStayAndEscapedKeysGo(t *testing.T) {
	var m Masker
	m.Add("dummy")
	m.Add(`back\slash-key`)
	require.JSONEq(t, `{"dummy":"`+Masked+`"}`, m.Mask(`{"dummy":"back\\slash-key"}`))
}
