package api

// ServerList lists the MCP servers that Junie can see in a project.
type ServerList struct {
	Servers  []SetupServer `json:"servers" nullable:"false"`
	Notices  []string      `json:"notices,omitempty"`
	Problems []string      `json:"problems,omitempty"`
}

// ServerDefinition is a local server's command or a remote one's address. A masked
// value that is sent back unchanged keeps the secret behind it.
type ServerDefinition struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Timeout int               `json:"timeout,omitempty" doc:"In milliseconds"`
}

// SetupServer is one MCP server, with its secrets masked.
type SetupServer struct {
	Place
	ServerDefinition
	Name      string   `json:"name"`
	Runs      string   `json:"runs" doc:"The command line or the address"`
	Enabled   bool     `json:"enabled"`
	Duplicate bool     `json:"duplicate,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
}

// ServerRef picks a server.
type ServerRef struct {
	Name  string `json:"name"`
	Where string `json:"where,omitempty" doc:"Its scope or its file, where the name is not enough"`
}

// ServerEdit adds, changes, switches or removes a server.
type ServerEdit struct {
	Confirmation
	ServerRef
	Action     string           `json:"action" enum:"add,change,enable,disable,remove"`
	Definition ServerDefinition `json:"definition,omitzero" required:"false"`
}

// ServerTest is the outcome of starting a server.
type ServerTest struct {
	Server string       `json:"server" doc:"The name and version that it gave"`
	Tools  []ServerTool `json:"tools" nullable:"false"`
}

// ServerTool is a tool that a server offers.
type ServerTool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}
