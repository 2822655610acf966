//go:build unix

package snapshot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/internal/workspace/git/gittest"
	"reins/internal/workspace/snapshot"
)

type files = gittest.Files

func take(t testing.TB, p gittest.Project) snapshot.Snapshot {
	t.Helper()
	taken, err := snapshot.Take(t.Context(), p.Folder)
	require.NoError(t, err)
	return taken
}

func restoreAll(t *testing.T, p gittest.Project, target snapshot.Snapshot) map[string]string {
	t.Helper()
	now := take(t, p)
	changed, err := snapshot.Changed(t.Context(), p.Folder, now.Tree, target.Tree)
	require.NoError(t, err)
	blocked, err := snapshot.Restore(t.Context(), p.Folder, now.Tree, target.Tree, changed)
	require.NoError(t, err)
	return blocked
}

// mess makes every kind of change, to files with every kind of awkward name.
func mess(t *testing.T, p gittest.Project) {
	t.Helper()
	p.Remove("gone")
	p.Remove("was-file")
	p.Remove("was-dir")
	p.Remove("linked")
	p.Write(files{
		"a": "two\n", "was-file/x": "x", "was-dir": "y", "new/deep/z": "z", "[id].tsx": "id", "--help": "h",
		"$(touch x)": "t", "say \"hi\"\n\\.txt": "q", ":(top)": "m",
	})
	require.NoError(t, os.Chmod(p.File("run"), 0o700))
	require.NoError(t, os.Symlink(t.TempDir(), p.File("linked")))
}

func tidy() files {
	return files{"a": "one\n", "gone": "g", "was-file": "f", "was-dir/x": "d", "linked/x": "l", "run": "r", ".gitignore": "*.log\n"}
}

func TestTheTreeIsWhatGitWouldCommit(t *testing.T) {
	for name, committed := range map[string]bool{"after a commit": true, "before the first commit": false} {
		t.Run(name, func(t *testing.T) {
			p := gittest.New(t, nil)
			require.Equal(t, p.Git("mktree"), take(t, p).Tree)
			if p.Write(tidy()); committed {
				p.Commit(nil)
			}
			p.Write(files{"a": "staged\n", "debug.log": "ignored"})
			p.Git("add", "a")
			mess(t, p)
			index, err := os.ReadFile(p.File(".git/index"))
			require.NoError(t, err)
			refs := p.Git("for-each-ref")

			taken := take(t, p)

			p.Holds(files{".git/index": string(index), "x": gittest.Gone})
			require.Equal(t, refs, p.Git("for-each-ref"))
			require.False(t, taken.Covers("debug.log"))
			p.Git("add", "--all")
			require.Equal(t, p.Git("write-tree"), taken.Tree)
		})
	}
}

func TestRestoreGoesThereAndBack(t *testing.T) {
	p := gittest.New(t, tidy())
	before := take(t, p)
	mess(t, p)
	after := take(t, p)
	outside, err := os.Readlink(p.File("linked"))
	require.NoError(t, err)

	require.Empty(t, restoreAll(t, p, before))
	require.Empty(t, p.Git("status", "--porcelain"))
	require.NoDirExists(t, p.File("new"))
	require.NoFileExists(t, filepath.Join(outside, "x"))
	info, err := os.Stat(p.File("a"))
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode(), "a private file stays private")

	require.Empty(t, restoreAll(t, p, after))
	require.Equal(t, after.Tree, take(t, p).Tree)
}

func TestRestoreDestroysNothingUnrecorded(t *testing.T) {
	p := gittest.New(t, files{"out": "file", ".gitignore": "*.log\n"})
	before := take(t, p)
	p.Remove("out")
	p.Write(files{"out/keep.log": "precious"})
	require.Equal(t, map[string]string{"out": "something else is in its place"}, restoreAll(t, p, before))
	p.Holds(files{"out/keep.log": "precious"})
}

func TestHugeFilesAndNestedRepositoriesAreOmitted(t *testing.T) {
	p := gittest.New(t, files{"a": "a"})
	p.Write(files{"huge": "", "nested/x": "x"})
	require.NoError(t, os.Truncate(p.File("huge"), 1<<30))
	p.Git("init", "nested")
	taken := take(t, p)
	require.Equal(t, p.Git("rev-parse", "HEAD^{tree}"), taken.Tree)
	require.False(t, taken.Covers("huge") || taken.Covers("nested/x"))
	require.True(t, taken.Covers("huge2"))
}

func TestASubfolderSeesOnlyItsOwnChanges(t *testing.T) {
	top := gittest.New(t, files{"[app]/a": "one\n", "[app]2/b": "one\n"})
	p := gittest.At(t, top.File("[app]"))
	before := take(t, p)
	top.Commit(files{"[app]2/b": "two\n"})
	top.Write(files{"[app]/a": "one\ntwo\n", "c": "c"})
	after := take(t, p)

	changes, err := snapshot.Changes(t.Context(), p.Folder, before.Tree, after.Tree)
	require.NoError(t, err)
	require.Equal(t, []string{"a"}, snapshot.Paths(changes))
	require.Equal(t, 1, changes[0].Added)
	diff, err := snapshot.Diff(t.Context(), p.Folder, before.Tree, after.Tree, "a")
	require.NoError(t, err)
	require.Equal(t, "two", diff.Hunks[0].Lines[1].Text)
	_, err = snapshot.Diff(t.Context(), p.Folder, before.Tree, after.Tree, "../[app]2/b")
	require.ErrorContains(t, err, "not among these changes")
	_, err = snapshot.Changes(t.Context(), p.Folder, "--output=x", after.Tree)
	require.ErrorContains(t, err, "not the id of a snapshot")

	require.Empty(t, restoreAll(t, p, before))
	top.Holds(files{"[app]/a": "one\n", "[app]2/b": "two\n", "c": "c"})
}

func TestKeptTreesSurviveCollectionUnseen(t *testing.T) {
	p := gittest.New(t, files{"a": "one"})
	log := p.Git("log", "--all", "--oneline")
	p.Write(files{"a": "two"})
	tree := take(t, p).Tree
	require.NoError(t, snapshot.Keep(t.Context(), p.Repo, "tab", tree, tree))
	p.Git("gc", "--quiet", "--prune=now")
	require.Equal(t, "two", p.Git("show", tree+":a"))
	require.Equal(t, log, p.Git("log", "--all", "--oneline"))
	require.NoError(t, snapshot.KeepOnly(t.Context(), p.Repo, "tab", nil))
	require.Empty(t, p.Git("for-each-ref", "refs/reins"))
}

// BenchmarkCheckpoint times all the git work before a turn against `git status`, in
// 50,000 files of which ten have new content each time.
func BenchmarkCheckpoint(b *testing.B) {
	p := gittest.Large(b)
	// Git rereads files as new as its index, until a later status has written that again.
	require.Eventually(b, func() bool {
		index, err := os.Stat(p.File(".git/index"))
		return err == nil && time.Since(index.ModTime()) > time.Second
	}, time.Minute, 100*time.Millisecond)
	p.Git("update-index", "--refresh", "--force-write-index")
	var status, checkpoint time.Duration
	for round := 0; b.Loop(); round++ {
		for i := range 10 {
			p.Write(files{fmt.Sprintf("pkg%d/dir%d/file%d.go", i, i*100, i*2000): fmt.Sprintln("edit", round, i)})
		}
		start := time.Now()
		p.Git("status")
		status += time.Since(start)
		start = time.Now()
		require.NoError(b, snapshot.Keep(b.Context(), p.Repo, "tab", take(b, gittest.At(b, p.Dir)).Tree))
		checkpoint += time.Since(start)
	}
	b.ReportMetric(float64(checkpoint.Milliseconds())/float64(b.N), "ms/checkpoint")
	b.ReportMetric(float64(checkpoint)/float64(status), "×status")
}
