//go:build unix

package snapshot_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/workspace/git/gittest"
	"reins/internal/workspace/snapshot"
)

func TestTheUsersSettingsChangeNothing(t *testing.T) {
	p := gittest.New(t, tidy())
	p.Write(files{".git/hooks/reference-transaction": "#!/bin/sh\nexit 1\n", ".git/info/attributes": "* diff=shout\n"})
	for _, setting := range []string{
		"diff.noprefix true", "diff.external false", "diff.shout.textconv false", "diff.renames copies", "diff.relative true",
		"color.ui always", "core.quotepath true", "core.splitIndex true", "core.untrackedCache true", "core.ignoreStat true",
		"core.fsmonitor false", "core.abbrev 4", "status.showUntrackedFiles no", "status.showStash true", "status.renames true",
	} {
		p.Git(append([]string{"config"}, strings.Fields(setting)...)...)
	}
	p.Git("checkout", "--quiet", "--detach")
	require.NoError(t, os.Chmod(p.File(".git/hooks/reference-transaction"), 0o700))
	before := take(t, p)
	p.Git("mv", "gone", "é renamed")
	p.Git("update-index", "--no-assume-unchanged", "é renamed")
	p.Write(files{"a": "two\n", "new": "n\n"})
	after := take(t, p)

	require.NoError(t, snapshot.Keep(t.Context(), p.Repo, "tab", after.Tree))
	changes, err := snapshot.Changes(t.Context(), p.Folder, before.Tree, after.Tree)
	require.NoError(t, err)
	require.Equal(t, []string{"a", "gone", "new", "é renamed"}, snapshot.Paths(changes))
	require.Equal(t, [2]int{1, 1}, [2]int{changes[0].Added, changes[0].Removed})
	require.Empty(t, restoreAll(t, p, before))
	p.Holds(files{"a": "one\n", "gone": "g", "new": gittest.Gone})
}

func TestTheTreeKeepsWhatOnlyTheIndexKnows(t *testing.T) {
	p := gittest.New(t, files{"crlf": "one\r\ntwo\r\n", "script": "one\n"})
	p.Git("update-index", "--chmod=+x", "script")
	p.Git("commit", "--quiet", "--message=Mode")
	p.Git("config", "core.autocrlf", "true")
	p.Git("config", "core.fileMode", "false")
	p.Write(files{"crlf": "one\r\n2\r\n", "script": "two\n", "later": "l"})
	p.Git("add", "--intent-to-add", "later")
	taken := take(t, p)
	p.Git("add", "--all")
	require.Equal(t, p.Git("write-tree"), taken.Tree)
}

func TestAFileKeepsItsLineEnds(t *testing.T) {
	for autocrlf, end := range map[string]string{"true": "\n", "input": "\r\n"} {
		p := gittest.New(t, files{"a": "a"})
		p.Git("config", "core.autocrlf", autocrlf)
		p.Write(files{"script": "one" + end})
		before := take(t, p)
		p.Write(files{"script": "two" + end})
		require.Empty(t, restoreAll(t, p, before))
		p.Holds(files{"script": "one" + end})
	}

	p := gittest.New(t, files{"a": "one\n"})
	before := take(t, p)
	p.Write(files{"a": "one\r\n"})
	require.Empty(t, restoreAll(t, p, before))
	p.Holds(files{"a": "one\n"})
}

func TestContentThatGitDoesNotHoldIsNeverReplaced(t *testing.T) {
	old := files{"notebook": "old\n", "assumed": "old", "skipped": "old", "secret": "old", "far/away": "old"}
	p := gittest.New(t, nil)
	p.Write(files{".gitattributes": "notebook filter=strip\nsecret filter=cipher\n"})
	p.Git("config", "filter.strip.clean", "grep -v output")
	p.Git("config", "filter.cipher.clean", "tr a-z n-za-m")
	p.Git("config", "filter.cipher.smudge", "tr a-z n-za-m")
	p.Commit(old)
	before := take(t, p)
	p.Commit(files{"assumed": "new", "skipped": "new", "far/away": "new"})
	p.Git("update-index", "--assume-unchanged", "assumed")
	p.Git("update-index", "--skip-worktree", "skipped", "far/away")
	p.Remove("far") // as a sparse checkout leaves it
	mine := files{"notebook": "new\noutput\n", "assumed": "mine", "skipped": "mine"}
	p.Write(mine)
	p.Write(files{"secret": "new"})

	require.Len(t, restoreAll(t, p, before), 4)
	p.Holds(mine)
	p.Holds(files{"secret": "old", "far/away": gittest.Gone})
}

func TestWorkInASubmoduleIsNamedAsSkipped(t *testing.T) {
	p := gittest.New(t, files{"a": "a"})
	p.AddSubmodule("lib")
	require.Empty(t, take(t, p).Skipped)
	p.Write(files{"lib/s": "1", "a": "b"})
	require.Equal(t, []string{"lib"}, take(t, p).Skipped)
}

func TestAFolderWithALineBreakInItsName(t *testing.T) {
	outer := gittest.New(t, files{"one\ntwo/sub/a": "a"})
	outer.Git("init", "one\ntwo")
	p := gittest.At(t, outer.File("one\ntwo/sub"))
	require.Equal(t, []string{outer.File("one\ntwo"), "sub/"}, []string{p.Dir, p.Prefix})
}

func TestASparseCheckoutWithLongIdsInTheMiddleOfAMerge(t *testing.T) {
	t.Setenv("GIT_DEFAULT_HASH", "sha256")
	p := gittest.New(t, files{"near/a": "0\n", "far/b": "0\n"})
	p.Git("switch", "--quiet", "--create", "other")
	p.Commit(files{"near/a": "theirs\n"})
	p.Git("switch", "--quiet", "main")
	p.Commit(files{"near/a": "ours\n"})
	p.Git("sparse-checkout", "init", "--cone")
	p.Git("sparse-checkout", "set", "near")
	p.Fails("merge", "other")
	conflicted, err := os.ReadFile(p.File("near/a"))
	require.NoError(t, err)

	before := take(t, p)
	require.Equal(t, "far/b\nnear/a", p.Git("ls-tree", "-r", "--name-only", before.Tree))
	p.Write(files{"near/a": "resolved\n"})
	require.Empty(t, restoreAll(t, p, before))
	p.Holds(files{"near/a": string(conflicted), "far/b": gittest.Gone})
	require.Equal(t, "UU near/a", p.Git("status", "--porcelain"))
}
