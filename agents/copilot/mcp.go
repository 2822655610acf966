package copilot

import (
	"encoding/json"

	"reins/agents"
	"reins/agents/acp"
)

// passServers gives Copilot the launch's MCP servers by a flag: in session/new it takes only those that speak HTTP.
func passServers(launch *agents.Launch) {
	if len(launch.MCP) == 0 {
		return
	}
	servers := acp.Object{}
	for _, server := range launch.MCP {
		// Other users can read arguments, so the values go by the environment, and Copilot fills them in.
		env := map[string]string{}
		for name, value := range server.Env {
			env[name], launch.Env = "${"+name+"}", launch.Env.With(name+"="+value)
		}
		servers[server.Name] = acp.Object{"type": "local", "command": server.Command, "args": server.Args, "env": env, "tools": []string{"*"}}
	}
	config, _ := json.Marshal(acp.Object{"mcpServers": servers}) // it holds only text
	launch.Args = append(launch.Args, "--additional-mcp-config", string(config))
}
