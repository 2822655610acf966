package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyFrontMatterThatRunsOrAllowsSomethingNeedsTrust(t *testing.T) {
	for text, runs := range map[string]string{
		"---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: make}]\n---\n": "make",
		"\uFEFF---\r\n'allowed-tools': Bash(git:*)\r\n---\r\n":                       `"Bash(git:*)"`,
		"---\ndescription: Use it: often\nallowed-tools: Bash\n---\n":                "description: Use it: often\nallowed-tools: Bash",
		"---\ndescription: Use it: often\n---\nhooks: none":                          "",
		"---\ndescription: React hooks\n---\n":                                       "",
		"---\ndescription: caf\xe9\n---\n":                                           "",
		"---\n---\n":                                                                 "",
		"hooks: in the text\n":                                                       "",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "tidy.md"), []byte(text), 0o600))
		loads, err := ScanLoads(dir, []ProjectFile{{Glob: "*.md", Keys: []string{"hooks", "allowed-tools"}}})
		require.NoError(t, err)
		var shown strings.Builder
		for _, load := range loads {
			shown.WriteString(load.Runs)
		}
		require.Equal(t, runs, shown.String(), text)
	}
}
