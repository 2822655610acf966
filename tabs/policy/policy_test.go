//go:build unix

package policy_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/internal/transcript"
	"reins/tabs/policy"
)

func newProject(t *testing.T) string {
	t.Helper()
	base := t.TempDir()
	dir := filepath.Join(base, "Work (old)", "app")
	for _, name := range []string{
		"a.go", "AGENTS.md", ".env", ".git/config", "src/b.go", "src/deep/c.go", "odd/-o", "linked/a.go", "../outside/x", "../app2/x",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".links"), 0o755))
	for link, target := range map[string]string{
		".links/out": "../../outside", ".links/notes": "../.env", ".links/dangling": "../../outside/new",
		".links/alias": "../a.go", ".links/deep": "../src/deep", ".links/loop": "loop", "linked/.x": "../../outside/x",
	} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	return dir
}

func command(line string) agents.Permission {
	return agents.Permission{Action: transcript.Execute, Command: line}
}

func on(action transcript.Action, paths ...string) agents.Permission {
	return agents.Permission{Action: action, Paths: paths}
}

func TestLevels(t *testing.T) {
	const ask, allow, deny = policy.Ask, policy.Allow, policy.Deny
	dir := newProject(t)
	requests := []agents.Permission{
		on(transcript.Read, "a.go"), on(transcript.Edit, "a.go"), on(transcript.Delete, "a.go"),
		command("ls"), command("touch x"), on(transcript.Fetch), on(transcript.Other),
	}
	for _, c := range []struct {
		level        agents.Level
		plan, judges bool
		want         []policy.Verdict
	}{
		{agents.Ask, false, false, []policy.Verdict{ask, ask, ask, ask, ask, ask, ask}},
		{"unknown", false, false, []policy.Verdict{ask, ask, ask, ask, ask, ask, ask}},
		{agents.Auto, false, false, []policy.Verdict{allow, allow, ask, allow, ask, ask, ask}},
		{agents.Auto, false, true, []policy.Verdict{ask, ask, ask, ask, ask, ask, ask}},
		{agents.Full, false, true, []policy.Verdict{allow, allow, allow, allow, allow, allow, allow}},
		{agents.Ask, true, false, []policy.Verdict{ask, deny, deny, ask, ask, ask, ask}},
		{agents.Auto, true, false, []policy.Verdict{allow, deny, deny, ask, ask, ask, ask}},
		{agents.Full, true, false, []policy.Verdict{allow, deny, deny, ask, ask, allow, ask}},
	} {
		for i, request := range requests {
			require.Equal(t, c.want[i], policy.Decide(c.level, c.plan, c.judges, dir, request), "%+v: %+v", c, request)
		}
	}
}

func auto(dir string, request agents.Permission) policy.Verdict {
	return policy.Decide(agents.Auto, false, false, dir, request)
}

func TestAutoPaths(t *testing.T) {
	dir := newProject(t)
	for want, paths := range map[policy.Verdict][]string{
		policy.Allow: {
			"a.go", dir + "/src/b.go", "new/dir/file", "src/../a.go", ".links/alias", ".env.example", "secrets.go",
			".gitignore", "src/auth.go", "桌面/é", "[id].tsx",
		},
		policy.Ask: {
			"", "../outside/x", dir + "2/x", "~/x", "file:///x", "new/../../outside/x",
			".links/out/x", ".links/out/new", ".links/out/../app2/x", ".links/deep/../../../x", ".links/dangling", ".links/notes", ".links/loop",
			".env", ".ENV", ".env.local", "src/prod.env", "id_rsa", "tls/server.key", "config/secrets.yml", ".npmrc", ".aws/config",
			".git", ".git/hooks/pre-commit", "src/.git/config", ".GIT/config", ".git./config", "src/HEAD", ".husky/pre-push",
			".junie/mcp/mcp.json", ".claude/settings.json", ".mcp.json", "opencode.json", "AGENTS.md", ".github/hooks/a.json",
		},
	} {
		for _, path := range paths {
			require.Equal(t, want, auto(dir, on(transcript.Read, path)), path)
			require.Equal(t, want, auto(dir, on(transcript.Edit, "a.go", path)), path)
		}
	}
	require.Equal(t, policy.Ask, auto(dir, on(transcript.Edit)), "an edit of unknown files")
	require.Equal(t, policy.Allow, auto(dir, on(transcript.Search, "src")))
	require.Equal(t, policy.Ask, auto(dir, on(transcript.Search, dir)), "the search would read .env")
}

func TestAutoCommands(t *testing.T) {
	dir := newProject(t)
	for want, lines := range map[policy.Verdict][]string{
		policy.Allow: {
			"ls -la", "cat a.go | wc -l", "wc -l src/*.go", "cd '" + dir + "' && git status", "git diff HEAD~1 main", "git log a..b",
			"grep -rn x src", "rg x", "find . -name '*.go'", "cat .links/alias",
		},
		policy.Ask: {
			"", "env", "printenv KEY", "echo $KEY", "touch x", "ls > x", "ls; rm a.go", "echo 'open", "find . -delete", "sort -o x a.go",
			"cat .env", `cat .e"n"v`, `cat .e\nv`, "cat < .env", "cat .e*", "cat *", "cat .git/config", "git show HEAD:.env",
			"cat ../outside/x", "ls ..", "cat ../outside/*", "cat .links/out/x", "cat .links/n*", "cat */x", "cat .links/notes",
			"grep -r KEY .", "rg --hidden KEY", "grep -r x linked", "diff linked src", "sort odd/*", "cd src && ls", "git diff . ../outside",
		},
	} {
		for _, line := range lines {
			require.Equal(t, want, auto(dir, command(line)), line)
		}
	}
}

func TestAutoJudgesWhatWouldReallyRun(t *testing.T) {
	dir := newProject(t)
	require.Equal(t, policy.Ask, auto(dir, agents.Permission{Action: transcript.Read, Command: "rm a.go", Paths: []string{"a.go"}}))
	require.Equal(t, policy.Ask, auto(dir, agents.Permission{Action: transcript.Execute, Command: "cat x", Dir: dir + "2"}))
	require.Equal(t, policy.Allow, auto(dir, agents.Permission{Action: transcript.Execute, Command: "cat a.go", Dir: dir}))

	require.NoError(t, os.WriteFile(filepath.Join(dir, "src", "server.pem"), nil, 0o600))
	require.Equal(t, policy.Ask, auto(dir, command("rg x")))
}

func TestTheHomeFolderIsNoProject(t *testing.T) {
	dir := newProject(t)
	t.Setenv("HOME", dir)
	require.Equal(t, policy.Ask, auto(dir, on(transcript.Edit, ".bashrc")))
}
