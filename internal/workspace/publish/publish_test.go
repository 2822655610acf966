//go:build unix

package publish_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/workspace/git/gittest"
	"reins/internal/workspace/publish"
	"reins/internal/workspace/snapshot"
)

type files = gittest.Files

func look(t *testing.T, p gittest.Project) string {
	t.Helper()
	seen, err := snapshot.Take(t.Context(), p.Folder)
	require.NoError(t, err)
	return seen.Tree
}

func commit(t *testing.T, p gittest.Project, message string, paths ...string) error {
	t.Helper()
	_, err := publish.Commit(t.Context(), p.Folder, look(t, p), paths, message)
	return err
}

func TestCommitTakesExactlyTheChosenFiles(t *testing.T) {
	p := gittest.New(t, files{"i.tsx": "0", "staged": "0", "removed": "0"})
	p.Write(files{"[id].tsx": "1", "i.tsx": "1", "staged": "1", "--help": "1", "$(touch x)": "1", "*": "1"})
	p.Git("add", "staged")
	p.Git("rm", "--quiet", "removed")

	require.NoError(t, commit(t, p, "--amend $(touch x)\n\n#12 is fixed", "[id].tsx", "--help", "$(touch x)", "*", "removed"))
	require.Equal(t, " M i.tsx\nM  staged", p.Git("status", "--porcelain"))
	require.Equal(t, "--amend $(touch x)\n\n#12 is fixed\n", p.Git("log", "-1", "--format=%B"))
}

func TestTheFirstCommit(t *testing.T) {
	p := gittest.New(t, nil)
	p.Write(files{"a": "1", "b": "1"})
	require.NoError(t, commit(t, p, "First", "a"))
	require.Equal(t, "?? b", p.Git("status", "--porcelain"))
}

func TestCommitRefuses(t *testing.T) {
	p := gittest.New(t, files{"a": "0", "b": "0"})
	p.Write(files{"a": "1"})
	require.ErrorContains(t, commit(t, p, " ", "a"), "needs a message")
	require.ErrorContains(t, commit(t, p, "Work", "b", "../a", "."), "none of these files")

	seen := look(t, p)
	p.Write(files{"a": "unreviewed"})
	_, err := publish.Commit(t.Context(), p.Folder, seen, []string{"a"}, "Work")
	require.ErrorContains(t, err, "a has changed since you looked")
}

func TestHooksRunWithPatternsIntact(t *testing.T) {
	p := gittest.New(t, files{"a.go": "0"})
	p.Write(files{"a.go": "1", ".git/hooks/pre-commit": "#!/bin/sh\necho lint failed: $(git diff --cached --name-only -- '*.go')\nexit 1\n"})
	require.NoError(t, os.Chmod(p.File(".git/hooks/pre-commit"), 0o700))
	require.ErrorContains(t, commit(t, p, "Work", "a.go"), "lint failed: a.go")
	p.Holds(files{"a.go": "1"})
}

func TestPushSendsOneBranchAndNeverForces(t *testing.T) {
	p := gittest.New(t, files{"a": "0"})
	_, err := publish.Push(t.Context(), p.Folder)
	require.ErrorContains(t, err, "no remote")

	remote := t.TempDir()
	p.Git("init", "--bare", remote)
	p.Git("remote", "add", "origin", remote)
	p.Git("config", "push.default", "matching")
	const branch = "+$(touch${IFS}x)"
	p.Git("switch", "--create", branch)
	pushed, err := publish.Push(t.Context(), p.Folder)
	require.NoError(t, err)
	require.Equal(t, "origin/"+branch, pushed)
	require.Equal(t, branch, p.Git("-C", remote, "branch", "--format=%(refname:short)"))
	p.Holds(files{"x": gittest.Gone})

	p.Git("commit", "--amend", "--message=Rewritten")
	_, err = publish.Push(t.Context(), p.Folder)
	require.ErrorContains(t, err, "rejected")
}

func TestAFileTakenOutOfGitIsNotCommittedAgain(t *testing.T) {
	p := gittest.New(t, files{".env": "KEY="})
	p.Git("rm", "--quiet", "--cached", ".env")
	p.Write(files{".env": "KEY=secret", ".gitignore": ".env\n"})
	require.ErrorContains(t, commit(t, p, "Stop tracking it", ".env", ".gitignore"), "still on disk")
	require.Equal(t, "D  .env\n?? .gitignore", p.Git("status", "--porcelain"))
}

func TestAConflictOutsideAMergeIsNotCommitted(t *testing.T) {
	p := gittest.New(t, files{"a": "0\n"})
	p.Write(files{"a": "stashed\n"})
	p.Git("stash", "--quiet")
	p.Commit(files{"a": "1\n"})
	p.Fails("stash", "pop")
	require.ErrorContains(t, commit(t, p, "Markers", "a"), "a has an unresolved conflict")
	require.Equal(t, "UU a", p.Git("status", "--porcelain"))
}
