package config_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/config"
	"reins/project/projecttest"
)

func TestIndirectLoadsAreWhatTheProjectPointsToAndNothingOfTheUsers(t *testing.T) {
	server := func(name string) string {
		return `{"mcpServers": {"` + name + `": {"command": "run", "args": ["it"]}}}`
	}
	f := projecttest.New(t, projecttest.Files{
		".junie/mcp/mcp.json": server("own"), "tools/mcp.json": server("located"),
		".junie/config.json":     `{"mcp-locations": ["../tools"]}`,
		".junie/extensions.json": `{"m": {"extensions": ["e"]}}`,

		"~/.junie/extensions/m/e/mcp/.mcp.json":    server("bundled"),
		"~/.junie/extensions/m/e/hooks/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}`,
		"~/.junie/mcp/mcp.json":                    "not JSON",
		"~/.junie/extensions/extensions.json":      `{"m": {"extensions": ["mine"]}}`,
	})
	loads := config.IndirectLoads(f.Dir, f.Env)
	var names []string
	for _, load := range loads {
		names = append(names, load.Name)
	}
	require.Equal(t, []string{"located", "bundled", "Stop hook"}, names)
	require.Equal(t, "run it", loads[0].Runs)

	f.Write(projecttest.Files{"tools/mcp.json": "{mcpServers: {}}"})
	require.Contains(t, config.IndirectLoads(f.Dir, f.Env)[0].Runs, "line 1, column 2")
}
