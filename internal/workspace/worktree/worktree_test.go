//go:build unix

package worktree_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/workspace/git/gittest"
	"reins/internal/workspace/worktree"
)

type files = gittest.Files

func create(t *testing.T, p gittest.Project) (worktree.Worktree, gittest.Project) {
	t.Helper()
	w, err := worktree.Create(t.Context(), p.Folder, t.TempDir(), "")
	require.NoError(t, err)
	return w, gittest.At(t, w.Dir)
}

func merge(t *testing.T, w worktree.Worktree) []string {
	t.Helper()
	conflicts, err := w.Merge(t.Context(), "Finish")
	require.NoError(t, err)
	return conflicts
}

func TestBadBranchesAreRefusedAndLeaveNothing(t *testing.T) {
	p := gittest.New(t, files{"a": "0"})
	p.Git("branch", "taken")
	for _, branch := range []string{"--help", "$(touch x)", "a..b", "taken"} {
		_, err := worktree.Create(t.Context(), p.Folder, t.TempDir(), branch)
		require.ErrorContains(t, err, branch)
	}
	require.Equal(t, "main\ntaken", p.Git("branch", "--format=%(refname:short)"))
	_, err := worktree.Create(t.Context(), gittest.New(t, nil).Folder, t.TempDir(), "")
	require.ErrorContains(t, err, "commit or switch first")
}

func TestOnlyIgnoredFilesOfTheProjectAreCopied(t *testing.T) {
	top := gittest.New(t, files{"app/.gitignore": "*.env\n", "app/a": "0"})
	p := gittest.At(t, top.File("app"))
	p.Write(files{".gitignore": "*.env\nlate\n", "config/[a].env": "KEY", "late": "KEY", "../outside.env": "KEY"})
	require.NoError(t, os.Symlink("../outside.env", p.File("link.env")))
	w, own := create(t, p)

	require.NoError(t, w.Copy(t.Context(), "config/[a].env"))
	for name, why := range map[string]string{"late": "not ignored", "a": "not ignored", "link.env": "outside", "../outside.env": "outside"} {
		require.ErrorContains(t, w.Copy(t.Context(), name), why)
	}
	own.Holds(files{"a": "0", "config/[a].env": "KEY", "late": gittest.Gone})
}

func TestListingIgnoredFilesRunsNothingOfTheFolders(t *testing.T) {
	p := gittest.New(t, files{".gitignore": ".env\nbuild\n", "sub/a": "0"})
	p.Write(files{"sub/.env": "", ".env": "", "build/x": ""})
	p.Git("config", "core.fsmonitor", "touch ran")
	ignored, err := worktree.IgnoredFiles(t.Context(), p.Folder)
	require.NoError(t, err)
	require.Equal(t, []string{".env", "sub/.env"}, ignored)
	p.Holds(files{"ran": gittest.Gone})
}

func TestMergeKeepsTheUsersUncommittedWork(t *testing.T) {
	p := gittest.New(t, files{"a": "0", "b": "0", "c": "0"})
	w, own := create(t, p)
	own.Write(files{"a": "theirs", "new": "theirs"})
	p.Commit(files{"b": "ours"})
	p.Write(files{"a": "unsaved", "c": "unsaved"})

	_, err := w.Merge(t.Context(), "Finish")
	require.ErrorContains(t, err, "would be overwritten")
	p.Holds(files{"a": "unsaved", "new": gittest.Gone})

	p.Git("restore", "a")
	require.Empty(t, merge(t, w))
	p.Holds(files{"a": "theirs", "new": "theirs", "b": "ours", "c": "unsaved"})
}

func TestAConflictNeverReachesTheProject(t *testing.T) {
	p := gittest.New(t, files{"a": "0\n"})
	w, own := create(t, p)
	own.Commit(files{"a": "theirs\n"})
	p.Commit(files{"a": "ours\n"})

	require.Equal(t, []string{"a"}, merge(t, w))
	require.Empty(t, p.Git("status", "--porcelain")+own.Git("status", "--porcelain"))

	_, err := own.Run(t.Context(), "merge", "main")
	require.Error(t, err)
	require.Equal(t, []string{"a"}, merge(t, w), "conflict markers are not committed")

	// Resolved to exactly what the branch had, and not committed: no file differs from HEAD.
	own.Write(files{"a": "theirs\n"})
	own.Git("add", "a")
	require.Empty(t, merge(t, w))
	p.Holds(files{"a": "theirs\n"})
}

func TestMergeIntoABaseThatIsNotCheckedOut(t *testing.T) {
	p := gittest.New(t, files{"a": "0"})
	w, own := create(t, p)
	own.Commit(files{"a": "1"})
	p.Git("switch", "--create", "elsewhere")
	require.Empty(t, merge(t, w))
	require.Equal(t, "1", p.Git("show", "main:a"))
	p.Holds(files{"a": "0"})
}

func TestWorkListsAllThatRemovingLoses(t *testing.T) {
	p := gittest.New(t, files{".gitignore": "*.log\n"})
	w, own := create(t, p)
	own.Commit(files{"a": "1"})
	own.Write(files{"b": "1", "run.log": "x"})
	work, err := w.Work(t.Context())
	require.NoError(t, err)
	require.Len(t, work.Commits, 1)
	require.Equal(t, "b", work.Uncommitted[0].Path)
	require.Equal(t, []string{"run.log"}, work.Ignored)

	own.Write(files{"b": "2"})
	later, err := w.Work(t.Context())
	require.NoError(t, err)
	require.NotEqual(t, work.Fingerprint, later.Fingerprint)

	require.NoError(t, os.RemoveAll(w.Top))
	work, err = w.Work(t.Context())
	require.NoError(t, err)
	require.Len(t, work.Commits, 1)
	require.NoError(t, w.Remove(t.Context()))
	require.Equal(t, "* main", p.Git("branch"))
}

func TestMergeCommitsOnlyWhatWasShown(t *testing.T) {
	p := gittest.New(t, files{".env": "KEY=", "a": "0", "was-file": "0"})
	w, own := create(t, p)
	own.Write(files{"a": "taken back", "scratch": "taken back"})
	own.Git("add", "--all")
	own.Git("rm", "--quiet", "--cached", ".env")
	own.Remove("scratch")
	own.Remove("was-file")
	own.Write(files{"a": "0", ".env": "KEY=secret", ".gitignore": ".env\n", "was-file/x": "1"})
	require.Empty(t, merge(t, w))
	require.Equal(t, "D\t.env\nA\t.gitignore\nD\twas-file\nA\twas-file/x", p.Git("diff", "--name-status", "--no-renames", "HEAD^"))
}

func TestHalfARebaseIsNotMerged(t *testing.T) {
	p := gittest.New(t, files{"a": "0"})
	w, own := create(t, p)
	own.Commit(files{"b": "1"})
	own.Commit(files{"c": "1"})
	p.Commit(files{"a": "1"})
	own.Fails("rebase", "--exec=false", "main")
	_, err := w.Merge(t.Context(), "Finish")
	require.ErrorContains(t, err, "in the middle of a rebase")
	p.Holds(files{"b": gittest.Gone})
}

func TestASubmoduleIsAmongWhatDiscardingLoses(t *testing.T) {
	w, own := create(t, gittest.New(t, files{"a": "0"}))
	own.AddSubmodule("lib")
	for _, change := range []files{nil, {"lib/s": "1"}} {
		own.Write(change)
		work, err := w.Work(t.Context())
		require.NoError(t, err)
		require.Equal(t, []string{"lib"}, work.Ignored)
	}
}
