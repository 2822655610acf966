package setup_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/project/projecttest"
	"reins/team/setup"
)

// contents returns every file and folder of the project, and the user's config.json.
func contents(t *testing.T, f *projecttest.Fixture) map[string]string {
	t.Helper()
	own, _ := os.ReadFile(f.Setup().ConfigPath("user"))
	all := map[string]string{"own": string(own)}
	require.NoError(t, fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(filepath.Join(f.Dir, name))
		all[name] = string(text)
		return err
	}))
	return all
}

func TestInitWritesThreePortableFiles(t *testing.T) {
	f := projecttest.New(t, nil)
	require.Len(t, f.Apply(setup.Init(f.Setup(), false)).Preview().Diffs, 3)
	require.JSONEq(t, `{"mcpServers":{"reins":{"command":"reins","args":["mcp"]}}}`, f.Read(".junie/mcp/mcp.json"))
	hooks := gjson.Get(f.Read(".junie/reins-hooks.json"), "hooks")
	require.Len(t, hooks.Map(), 5)
	for event, timeout := range map[string]int64{"SessionStart": 5, "UserPromptSubmit": 5, "PreToolUse": 5, "Stop": 10, "SessionEnd": 2} {
		require.Equal(t, timeout, hooks.Get(event+".0.hooks.0.timeout").Int())
		require.Equal(t, "reins hook --tool junie --event "+event+" || exit 0", hooks.Get(event+".0.hooks.0.command").Str)
	}
	require.Equal(t, "Bash|Write|Edit|apply_patch", hooks.Get("PreToolUse.0.matcher").Str)
	require.Contains(t, f.Read("AGENTS.md"), "Working beside other agents")
}

func TestInitRepeatsAndRemoveUndoes(t *testing.T) {
	const theirHook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}, "model": "opus"}`
	for name, c := range map[string]struct {
		files projecttest.Files
		block string
	}{
		"an empty project":  {nil, "AGENTS.md"},
		"both AGENTS.md":    {projecttest.Files{"AGENTS.md": "Root\n", ".junie/AGENTS.md": "No line end"}, ".junie/AGENTS.md"},
		"legacy guidelines": {projecttest.Files{".junie/guidelines.md": "Old rules\n\n"}, ".junie/guidelines.md"},
		"saved on Windows": {projecttest.Files{
			"AGENTS.md":           "\ufeff# Rules\r\n\r\nBe kind.\r\n",
			".junie/mcp/mcp.json": "\ufeff{\r\n\t// ours\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"command\": \"db\"}\r\n\t}\r\n}\r\n",
		}, "AGENTS.md"},
		"others' hooks": {projecttest.Files{".junie/reins-hooks.json": theirHook, "~/.junie/config.json": theirHook}, "AGENTS.md"},
	} {
		t.Run(name, func(t *testing.T) {
			f := projecttest.New(t, c.files)
			before := contents(t, f)
			require.Empty(t, f.Apply(setup.Init(f.Setup(), true)).Preview().Warnings, "nothing gets hidden")
			for path, text := range contents(t, f) {
				require.Equal(t, path == c.block, strings.Contains(text, "reins team: start"), path)
				require.NotContains(t, text, f.Dir)
			}
			require.Empty(t, f.Apply(setup.Init(f.Setup(), true)).Preview().Diffs)
			f.Apply(setup.Remove(f.Setup(), true))
			require.Equal(t, before, contents(t, f))
			require.Empty(t, f.Apply(setup.Remove(f.Setup(), true)).Preview().Diffs)
		})
	}
}

func TestRemoveKeepsWhatWasAddedSince(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{"AGENTS.md": "Before\n"})
	f.Apply(setup.Init(f.Setup(), false))
	f.Write(projecttest.Files{
		"AGENTS.md": f.Read("AGENTS.md") + "\nAfter\n", ".junie/AGENTS.md": "This hides the other\n",
		".junie/reins-hooks.json": `{"hooks":{"Stop":[{"hooks":[{"command":"reins hook --tool junie --event Stop"},{"command":"mine"}]}]}}`,
	})
	f.Apply(setup.Remove(f.Setup(), false))
	require.Equal(t, "Before\n\nAfter\n", f.Read("AGENTS.md"))
	require.JSONEq(t, `{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}`, f.Read(".junie/reins-hooks.json"))
}

func TestInitRefusesWhatItWouldDamage(t *testing.T) {
	for message, files := range map[string]projecttest.Files{
		"another server is called": {".junie/mcp/mcp.json": `{"mcpServers":{"reins":{"url":"https://example.com"}}}`},
		"line 1":                   {".junie/reins-hooks.json": `{"hooks": [`},
		"must be of the form":      {".junie/reins-hooks.json": `{"hooks": {"Stop": "x"}}`},
		"where Reins's block ends": {"AGENTS.md": "<!-- reins team: start -->\nMy own words\n"},
	} {
		_, err := setup.Init(projecttest.New(t, files).Setup(), false)
		require.ErrorContains(t, err, message)
	}
}

func TestCheckFollowsTheSetUp(t *testing.T) {
	f := projecttest.New(t, nil)
	remedies := func() (all []string) {
		for _, finding := range setup.Check(f.Setup()) {
			all = append(all, finding.Remedy)
		}
		return all
	}
	bin := t.TempDir()
	f.Env = f.Env.With("PATH=" + bin)
	require.Equal(t, []string{""}, remedies(), "a project that has not asked for it is in order")
	f.Apply(setup.Init(f.Setup(), false))
	require.Contains(t, remedies()[0], "junie --config-location .junie/reins-hooks.json")
	require.Contains(t, remedies()[1], "on PATH")
	require.NoError(t, os.WriteFile(filepath.Join(bin, "reins"), nil, 0o700))
	f.Apply(setup.Init(f.Setup(), true))
	require.Equal(t, []string{"", ""}, remedies())
	f.Apply(setup.Remove(f.Setup(), false))
	require.Equal(t, []string{"", "run `reins team init`"}, remedies())
}

func TestRemoveLeavesAnEmptyProjectsOwnFolder(t *testing.T) {
	f := projecttest.New(t, nil)
	f.Apply(setup.Init(f.Setup(), false))
	require.NoError(t, os.Remove(f.Path("AGENTS.md")))
	f.Apply(setup.Remove(f.Setup(), false))
	require.NoDirExists(t, f.Path(".junie"))
	require.DirExists(t, f.Dir)
}
