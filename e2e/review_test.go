package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
	"reins/internal/workspace/checkpoint"
)

func runGit(t *testing.T, r *harness.Reins, args ...string) string {
	t.Helper()
	out, err := r.Command("git", args...).CombinedOutput()
	require.NoError(t, err, string(out))
	return strings.TrimSpace(string(out))
}

func changesOf(t *testing.T, r *harness.Reins, tab *harness.Tab, scope api.ChangeScope) api.Review {
	t.Helper()
	review, err := api.Call[api.Review](t.Context(), r.API(), http.MethodGet, api.TabPath(tab.ID, "changes")+"?scope="+string(scope), nil)
	require.NoError(t, err)
	return review
}

func TestDiscardUnstagesAndLeavesWhatWasNotSeen(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	for _, name := range []string{"[id].tsx", "i.tsx", "--help", "busy"} {
		r.Write(name, "1")
	}
	runGit(t, r, "add", "[[]id].tsx", "i.tsx")
	seen := changesOf(t, r, tab, api.Uncommitted)
	r.Write("busy", "2")

	done, err := api.Call[checkpoint.Restored](t.Context(), r.API(), http.MethodPost, api.TabPath(tab.ID, "changes", "discard"),
		api.DiscardRequest{Scope: api.Uncommitted, From: seen.From, To: seen.To, Paths: []string{"[id].tsx", "--help", "busy", "../x", "."}})
	require.NoError(t, err)
	require.Equal(t, []string{"--help", "[id].tsx"}, done.Paths)
	require.Equal(t, "busy", done.Left[0].Path)
	require.Equal(t, "A  i.tsx\n?? busy", runGit(t, r, "status", "--porcelain"))
}

func TestCommitHooksGetNoModelKey(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	r.Env["OPENAI_API_KEY"], r.Env["ORDINARY"] = "sk-not-for-hooks", "passed"
	r.Write(".git/hooks/pre-commit", "#!/bin/sh\necho \"$ORDINARY,$OPENAI_API_KEY\" > .git/seen\n")
	require.NoError(t, os.Chmod(r.Path(".git/hooks/pre-commit"), 0o700))
	r.Write("a.txt", "1")
	tab := r.Serve().NewTab("junie")
	require.NoError(t, r.API().Do(t.Context(), http.MethodPost, api.TabPath(tab.ID, "changes", "commit"),
		api.CommitRequest{To: changesOf(t, r, tab, api.Uncommitted).To, Paths: []string{"a.txt"}, Message: "Work"}))
	require.Equal(t, "passed,\n", r.Read(".git/seen"))
}

// The gh here is a stand-in that records how it was called.
func TestPullRequestPushesFirst(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	remote, gh := filepath.Join(r.Home, "remote.git"), filepath.Join(r.Bin, "gh")
	r.Write(gh, "#!/bin/sh\n{ printf '%s|' \"$@\"; cat; } > ~/gh.log\necho https://example.com/pull/1\n")
	require.NoError(t, os.Chmod(gh, 0o700))
	runGit(t, r, "init", "--bare", remote)
	runGit(t, r, "remote", "add", "origin", remote)

	made, err := api.Call[api.Published](t.Context(), r.API(), http.MethodPost, api.TabPath(r.NewTab("junie").ID, "changes", "pull-request"),
		api.PullRequest{Title: "--help $(touch x)", Body: "Why", Draft: true})
	require.NoError(t, err)
	require.Equal(t, "https://example.com/pull/1", made.Name)
	require.Equal(t, "pr|create|--title=--help $(touch x)|--body-file=-|--draft|Why", r.Read(filepath.Join(r.Home, "gh.log")))
	require.Equal(t, runGit(t, r, "rev-parse", "HEAD"), runGit(t, r, "-C", remote, "rev-parse", "main"))
}

func TestAServedFileCannotRunAsTheApp(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Write("page.html", "<html><script>1</script>")
	client := r.API()
	response, err := client.HTTP.Get(client.Base + api.TabPath(r.NewTab("junie").ID, "files", "content") + "?path=page.html")
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, r.Read("page.html"), string(content))
	require.Equal(t, "application/octet-stream", response.Header.Get("Content-Type"))
	require.Contains(t, response.Header.Get("Content-Security-Policy"), "sandbox")
}

func TestWorktreeFromSetUpToMerge(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Write(".gitignore", ".env*\n")
	runGit(t, r, "add", ".")
	runGit(t, r, "commit", "--message=Ignore")
	r.Write(".env", "KEY")
	signal := filepath.Join(r.Home, "go")
	tab := r.NewTab("junie", "--level", "full", "--worktree", "--copy", ".env",
		"--setup", "until [ -e '"+signal+"' ]; do sleep 0.05; done; cp .env .env.made")
	tab.Send("run cat .env.made > result.txt")
	r.Write(signal, "")
	dir := tab.WaitIdle().Tab.Dir
	require.Equal(t, "KEY", r.Read(filepath.Join(dir, "result.txt")), "the turn waited for the set-up")
	require.False(t, r.Exists("result.txt"))

	second := r.NewTab("junie", "--worktree")
	second.WaitText(transcript.Notice, "The set-up has finished")
	require.True(t, r.Exists(filepath.Join(second.Show().Tab.Dir, ".env.made")), "the choices are remembered")

	recent, err := api.Call[[]string](t.Context(), r.API(), http.MethodGet, "/api/folders/recent", nil)
	require.NoError(t, err)
	require.Equal(t, []string{r.Project}, recent)

	r.Restart()
	require.Contains(t, r.Fail("tab", "worktree", "discard", tab.ID), "nothing was changed")
	require.Contains(t, r.Fail("tab", "worktree", "merge", tab.ID), "give a message")
	r.Run("tab", "worktree", "merge", tab.ID, "-m", "Add the result")
	require.Equal(t, "KEY", r.Read("result.txt"))
	r.Run("tab", "worktree", "discard", tab.ID, "--yes")
	r.Run("tab", "worktree", "discard", second.ID, "--yes")
	require.NoDirExists(t, dir)
	require.Equal(t, "refs/heads/main", runGit(t, r, "for-each-ref", "--format=%(refname)"))
}

func TestAWorktreeHasOnlyTheTrustOfItsProject(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	const servers = ".junie/mcp/mcp.json"
	open := []string{"tab", "new", "--agent", "junie", "--worktree"}
	r.Write(servers, `{"mcpServers":{"a":{"command":"committed"}}}`)
	runGit(t, r, "add", ".")
	runGit(t, r, "commit", "--message=Servers")
	require.Contains(t, r.Fail(open...), "Trust")

	r.Write(servers, `{"mcpServers":{"a":{"command":"edited"}}}`)
	r.NewTab("junie")
	require.Contains(t, r.Fail(open...), "committed")
	require.Equal(t, "* main", runGit(t, r, "branch"))

	runGit(t, r, "commit", "--all", "--message=Edit")
	r.Run(open...)
}
