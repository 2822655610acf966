package junie

import (
	"reins/agents"
	"reins/agents/junie/config"
	"reins/internal/proc"
)

// Survey says what a folder would make Junie run. Unlike New it changes nothing, so a
// command can use it beside the running app.
type Survey struct{}

// Info describes Junie.
func (Survey) Info() agents.Info { return about }

// Loads lists what the folder's own files hold, and then what they point to.
func (Survey) Loads(dir string) ([]agents.Load, error) {
	loads, err := agents.ScanLoads(dir, []agents.ProjectFile{
		{Glob: ".junie/mcp/mcp.json", Keys: []string{config.ServersKey}},
		{Glob: ".junie/config.json", Keys: []string{"brave", "flags", "proxies", "mcp-locations", "model-locations"}},
		{Glob: ".junie/extensions.json"},
		{Glob: ".junie/models/*.json", Keys: []string{"baseUrl"}},
		{Glob: ".junie/agents/*.md", Keys: []string{"permissionMode"}},
		{Glob: ".agents/*.md", Keys: []string{"permissionMode"}},
	})
	return append(loads, config.IndirectLoads(dir, proc.LoginEnv())...), err
}

// Loads implements agents.Agent.
func (*Agent) Loads(dir string) ([]agents.Load, error) { return Survey{}.Loads(dir) }
