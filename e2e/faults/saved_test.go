package faults

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
)

func asUTF16(text string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
	return string(data)
}

func TestFilesAsPeopleSaveThemReadLikeCleanOnesOrSayWhyNot(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	for _, file := range []struct{ path, text, command, sign string }{
		{r.Data + "/reins.env", "# 鍵\nOTHER=é\nGEMINI_API_KEY=0123456789\n", "keys list", "GEMINI_API_KEY"},
		{".junie/mcp/mcp.json", "{\n\"mcpServers\": {\"文書\": {\"command\": \"é\"}}\n}\n", "project mcp list", "文書"},
		{r.JunieHome + "/allowlist.json", "{\n\"rules\": {\"executables\": {\"rules\": [{\"prefix\": \"é\", \"action\": \"allow\"}]}}\n}\n", "project allowlist check é", `"allow"`},
		{r.JunieHome + "/config.json", "{\n\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"echo 終 é\"}]}]}\n}\n", "project hooks list", "echo 終 é"},
		{".junie/skills/one/SKILL.md", "---\nname: one\ndescription: Résumé 要約\n---\nBody\n", "project skills list", "Résumé 要約"},
	} {
		read := func(text string) harness.Result {
			r.Write(file.path, text)
			return r.Pipe("", append(strings.Fields(file.command), "--json")...)
		}
		clean := read(file.text)
		require.Contains(t, clean.Stdout, file.sign, clean.Stderr)
		for name, saved := range map[string]string{
			"Notepad":          "\uFEFF" + strings.ReplaceAll(file.text, "\n", "\r\n"),
			"stray spaces":     strings.ReplaceAll(file.text, "\n", " \t\n") + "\n\n",
			"no final newline": strings.TrimSpace(file.text),
		} {
			require.Equal(t, clean, read(saved), "%s, %s", file.path, name)
		}
		for _, saved := range []string{asUTF16(file.text), strings.ReplaceAll(file.text, "é", "\xe9")} {
			if got := read(saved); got != clean {
				require.Contains(t, got.Stdout+got.Stderr, "UTF-8", file.path)
			}
		}
		read(file.text)
	}
}
