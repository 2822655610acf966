package history_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/history/memory"
)

func TestMemoryBackups(t *testing.T) {
	w := newWorld(t)
	path := func(name string) string { return filepath.Join(w.dir, name) }
	backUp := func() (saved []string) {
		backup, err := w.BackUpMemory(t.Context(), nil)
		require.NoError(t, err)
		for _, file := range backup.Saved {
			name, err := filepath.Rel(w.dir, file)
			require.NoError(t, err)
			saved = append(saved, filepath.ToSlash(name))
		}
		return saved
	}
	kept := []string{
		".junie/AGENTS.md", ".junie/commands/c.md", "p/.junie/agents/a.md", "p/.junie/commands/c.md",
		"p/.junie/memory/backup/tasks.md", "p/.junie/memory/language.json", "p/.junie/memory/tasks.md", "p/docs/rules.md", "q/AGENTS.md",
	}
	for _, name := range append([]string{"p/AGENTS.md", "p/.junie/skills/s/SKILL.md", ".junie/skills/s/SKILL.md", "private"}, kept...) {
		filestest.Write(t, path(name), "one "+knownKey+"\n")
	}
	filestest.Write(t, path("p/.junie/config.json"), `{"guidelines-location": "../docs/rules.md"}`)
	require.NoError(t, os.Symlink(path("private"), path("p/.junie/memory/errors.md")))
	oneTurn().Save(t, w.home, "p", "", path("p"))
	oneTurn().Save(t, w.home, "q", "", path("q"))

	require.Equal(t, kept, backUp())
	filestest.Write(t, path("q/AGENTS.md"), "\uFEFFone "+knownKey+"\r\n")
	require.Empty(t, backUp(), "how a file is saved is no change")
	filestest.Write(t, path(".junie/AGENTS.md"), "two\n")
	require.NoError(t, os.Remove(path("q/AGENTS.md")))
	require.Equal(t, []string{".junie/AGENTS.md", "q/AGENTS.md"}, backUp())
	require.Empty(t, backUp())

	files, err := memory.Files(t.Context(), w.DB)
	require.NoError(t, err)
	require.True(t, files[len(files)-1].Versions[0].Gone)
	version, err := memory.Version(t.Context(), w.DB, files[0].Versions[0].ID)
	require.NoError(t, err)
	lines := version.Diff.Hunks[0].Lines
	require.Equal(t, []string{"", "one [key hidden]", "two"}, []string{files[0].Project, lines[0].Text, lines[1].Text})
}
