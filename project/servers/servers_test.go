package servers_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/project/projecttest"
	"reins/project/secret"
	"reins/project/servers"
)

type files = projecttest.Files

const projectFile, userFile = ".junie/mcp/mcp.json", "~/.junie/mcp/mcp.json"

func TestMain(m *testing.M) { projecttest.Main(m) }

func change(action, name string, definition api.ServerDefinition) api.ServerEdit {
	return api.ServerEdit{Action: action, ServerRef: api.ServerRef{Name: name}, Definition: definition}
}

func only(name, entry string) string { return `{"mcpServers": {"` + name + `": ` + entry + `}}` }

func TestEveryScopeIsListedAndDuplicatesAreFlagged(t *testing.T) {
	const entry = `{"command": "x"}`
	f := projecttest.New(t, files{
		projectFile: only("same", entry), userFile: "\uFEFF" + only("same", entry) + "\r\n",
		".junie/config.json": `{"mcp-locations": ["../more", "../blank"]}`, "more/mcp.json": only("extra", entry), "blank/mcp.json": "",
		".junie/extensions.json": `{"m": {"extensions": ["e"]}}`, "~/.junie/extensions/m/e/mcp/.mcp.json": only("bundled", entry),
	})
	list := servers.List(f.Setup())
	require.Empty(t, list.Problems)
	var got [][]any
	for _, server := range list.Servers {
		got = append(got, []any{server.Name, server.Scope, server.Duplicate})
	}
	require.Equal(t, [][]any{{"same", "project", true}, {"same", "user", true}, {"extra", "extra", false}, {"bundled", "extension", false}}, got)

	_, err := servers.Edit(f.Setup(), change("remove", "same", api.ServerDefinition{}))
	require.ErrorContains(t, err, "say which")
	_, err = servers.Edit(f.Setup(), change("remove", "bundled", api.ServerDefinition{}))
	require.ErrorContains(t, err, "belongs to the extension e")
	f.Apply(servers.Edit(f.Setup(), change("disable", "bundled", api.ServerDefinition{})))
	require.False(t, servers.List(f.Setup()).Servers[3].Enabled)
}

func TestWarnings(t *testing.T) {
	for entry, want := range map[string]string{
		`{"command": "x", "disabled": true}`:          "ignores \"disabled\"",
		`{"command": "x", "timeout": 30}`:             "milliseconds",
		`{"command": "x", "env": {"A": "${A}"}}`:      "not expanded",
		`{"command": "x", "env": {"TOKEN": "hello"}}`: "usually committed",
		`{"command": "x", "args": "y"}`:               "line 1, column 49",
		`{}`:                                          `needs a "command"`,
	} {
		server := servers.List(projecttest.New(t, files{projectFile: only("s", entry)}).Setup()).Servers[0]
		require.Len(t, server.Warnings, 1, entry)
		require.Contains(t, server.Warnings[0], want)
	}
}

func TestEditsOfARealFileChangeOnlyTheirLines(t *testing.T) {
	original := projecttest.SampleText(t, "config/mcp.json")
	f := projecttest.New(t, files{projectFile: original})
	edit := func(action, name string, definition api.ServerDefinition) string {
		f.Apply(servers.Edit(f.Setup(), change(action, name, definition)))
		return f.Read(projectFile)
	}
	added := ",\n        \"web\": {\n            \"url\": \"https://mcp.example/a?b&c\"\n        }"
	require.Equal(t, original, strings.Replace(edit("add", "web", api.ServerDefinition{URL: "https://mcp.example/a?b&c"}), added, "", 1))
	require.Equal(t, original, edit("remove", "web", api.ServerDefinition{}))

	var seen struct{ McpServers map[string]any }
	require.NoError(t, json.Unmarshal([]byte(edit("disable", "laravel-boost", api.ServerDefinition{})), &seen))
	require.Empty(t, seen.McpServers)
	require.False(t, servers.List(f.Setup()).Servers[0].Enabled)
	require.Equal(t, original, edit("enable", "laravel-boost", api.ServerDefinition{}))

	definition := servers.List(f.Setup()).Servers[0].ServerDefinition
	definition.Command = "php"
	require.Equal(t, strings.Replace(original, "/usr/bin/php", "php", 1), edit("change", "laravel-boost", definition))
}

func TestMaskedValuesSurviveAnEdit(t *testing.T) {
	const entry = `{"type": "stdio", "command": "x", "args": ["--token", "hunter1", "--password", "hunter2"], "env": {"DB": "hunter3"}}`
	f := projecttest.New(t, files{userFile: only("s", entry)})
	list := servers.List(f.Setup())
	shown, err := json.Marshal(list)
	require.NoError(t, err)
	require.NotContains(t, string(shown), "hunter")

	definition := list.Servers[0].ServerDefinition
	definition.Args = definition.Args[2:]
	f.Apply(servers.Edit(f.Setup(), change("change", "s", definition)))
	require.Equal(t, only("s", strings.Replace(entry, `"--token", "hunter1", `, "", 1)), f.Read(userFile))

	definition.Env = map[string]string{"RENAMED": secret.Mask}
	_, err = servers.Edit(f.Setup(), change("change", "s", definition))
	require.ErrorContains(t, err, "type the whole value")
}

func TestASecretIsSteeredToUserScope(t *testing.T) {
	for name, definition := range map[string]api.ServerDefinition{
		"variable": {Command: "x", Env: map[string]string{"API_KEY": "hunter2"}},
		"argument": {Command: "x", Args: []string{"--token", "hunter2"}},
		"header":   {URL: "https://mcp.example", Headers: map[string]string{"Authorization": "Bearer hunter2"}},
		"address":  {URL: "https://mcp.example?key=hunter2"},
	} {
		for action, server := range map[string]string{"add": "new", "change": "old"} {
			f := projecttest.New(t, files{projectFile: only("old", `{"command": "x", "note": "kept"}`)})
			plan := f.Apply(servers.Edit(f.Setup(), change(action, server, definition)))
			require.Len(t, plan.Preview().Warnings, 1, name)
			require.NotContains(t, f.Read(projectFile), "hunter2")
			require.NotContains(t, f.Read(projectFile), server)
			require.Contains(t, f.Read(userFile), "hunter2")
			require.Contains(t, f.Read(projectFile)+f.Read(userFile), "kept")
			info, err := os.Stat(f.Path(userFile))
			require.NoError(t, err)
			require.EqualValues(t, 0o600, info.Mode().Perm())
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	f := projecttest.New(t, files{projectFile: only("old", `{"command": "x"}`)})
	for want, bad := range map[string]api.ServerEdit{
		"already has":      change("add", "old", api.ServerDefinition{Command: "x"}),
		"either a command": change("add", "s", api.ServerDefinition{}),
		"not an http":      change("add", "s", api.ServerDefinition{URL: "mcp.example"}),
		"milliseconds":     change("add", "s", api.ServerDefinition{Command: "x", Timeout: 30}),
		"no MCP server":    change("disable", "s", api.ServerDefinition{}),
	} {
		_, err := servers.Edit(f.Setup(), bad)
		require.ErrorContains(t, err, want)
	}
	f.Write(files{projectFile: "{\n  \"mcpServers\": {]"})
	_, err := servers.Edit(f.Setup(), change("add", "s", api.ServerDefinition{Command: "x"}))
	require.ErrorContains(t, err, "line 2, column 18")
}
