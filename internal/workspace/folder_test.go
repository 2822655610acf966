//go:build unix

package workspace_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/workspace"
	"reins/internal/workspace/git/gittest"
)

func TestFolderIsRealOrExplained(t *testing.T) {
	p := gittest.New(t, gittest.Files{"b/file": "", "A/.git/x": "", ".hidden/x": ""})
	t.Setenv("HOME", p.Dir)
	require.NoError(t, os.Symlink("b", p.File("link")))
	dir, err := workspace.Folder("~/link/")
	require.NoError(t, err)
	require.Equal(t, p.File("b"), dir)
	for path, why := range map[string]string{"": "no folder was given", "~/none/x": "does not exist", "~/b/file": "is a file"} {
		_, err := workspace.Folder(path)
		require.ErrorContains(t, err, why)
	}
	listing, err := workspace.Subfolders("")
	require.NoError(t, err)
	require.Equal(t, []workspace.Subfolder{
		{Name: "A", Path: p.File("A"), Git: true}, {Name: "b", Path: p.File("b")}, {Name: "link", Path: p.File("link")},
	}, listing.Folders)
}

func TestWriteFileKeepsModesAndLinks(t *testing.T) {
	p := gittest.New(t, gittest.Files{"target": "old"})
	require.NoError(t, os.Symlink("target", p.File("link")))
	require.NoError(t, os.Symlink("later", p.File("dangling")))
	require.NoError(t, workspace.WriteFile(p.File("link"), nil, 0o644))
	require.NoError(t, workspace.WriteFile(p.File("dangling"), []byte("new"), 0o644))
	p.Holds(gittest.Files{"target": "", "later": "new"})
	info, err := os.Stat(p.File("target"))
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestCompleteRanksNamesFirstAndSkipsIgnoredFiles(t *testing.T) {
	p := gittest.New(t, gittest.Files{".gitignore": "*.log\n", "cart/z.go": "", "src/Cart.ts": "", "cart.old": "", "c/a/r/t": "", "other": ""})
	p.Write(gittest.Files{"my-cart.md": "", "cart.log": ""})
	p.Remove("cart.old")
	found, err := workspace.Complete(t.Context(), p.Dir, "cart")
	require.NoError(t, err)
	require.Equal(t, []string{"src/Cart.ts", "my-cart.md", "cart/z.go", "c/a/r/t"}, found)

	p.Remove(".git")
	found, err = workspace.Complete(t.Context(), p.Dir, ".log")
	require.NoError(t, err)
	require.Equal(t, []string{"cart.log"}, found)
}

func TestCompleteKeepsTheBestOfMany(t *testing.T) {
	files, want := gittest.Files{}, []string{}
	for i := range 30 {
		files[fmt.Sprintf("a/long/way/%02d", i)], files[fmt.Sprintf("b/%02d", i)] = "", ""
		want = append(want, fmt.Sprintf("b/%02d", i))
	}
	p := gittest.New(t, files)
	p.Remove("b/00")
	found, err := workspace.Complete(t.Context(), p.Dir, "/")
	require.NoError(t, err)
	require.Equal(t, want[1:21], found)
}

func BenchmarkComplete(b *testing.B) {
	p := gittest.Large(b)
	for b.Loop() {
		found, err := workspace.Complete(b.Context(), p.Dir, "file42")
		require.NoError(b, err)
		require.NotEmpty(b, found)
	}
}
