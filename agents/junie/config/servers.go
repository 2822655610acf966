package config

import (
	"os"
	"path/filepath"

	"reins/internal/jsondoc"
)

// The keys of an mcp.json that hold servers.
const (
	ServersKey = "mcpServers"
	// ParkedKey is where Reins moves a server to switch it off: Junie ignores "disabled": true.
	ParkedKey = "disabledMcpServers"
)

// Definition is how Junie reaches an MCP server.
type Definition struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// Server is one entry of an MCP file.
type Server struct {
	Definition
	Name string
	// File is the path of the MCP file, and Root the place that it is in.
	File   string
	Root   Root
	Parked bool
	Node   jsondoc.Node
	// Err says where the entry is malformed.
	Err error
}

// Servers returns the MCP servers of every root, and an error for each file that does not parse.
func (s *Setup) Servers() (servers []Server, problems []error) {
	for _, root := range s.Roots(MCP) {
		path := filepath.Join(root.Path, "mcp.json")
		if root.Scope == Extension {
			// Native extensions have a dot in the name, and Claude's keep the file at the top.
			path = firstExisting(path, filepath.Join(root.Path, ".mcp.json"), filepath.Join(root.Path, "..", ".mcp.json"))
		}
		doc, err := jsondoc.Read(path)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		for _, key := range []string{ServersKey, ParkedKey} {
			group := doc.Get(key)
			if group.Exists() && !group.IsObject() {
				problems = append(problems, group.Errorf("%q must be an object with a key for each server", key))
			}
			for _, server := range ServersIn(group) {
				server.File, server.Root, server.Parked = path, root, key == ParkedKey
				servers = append(servers, server)
			}
		}
	}
	return servers, problems
}

// ServersIn reads an object that maps names to definitions.
func ServersIn(group jsondoc.Node) []Server {
	var servers []Server
	for name, node := range group.Members() {
		server := Server{Name: name, Node: node}
		if server.Err = node.Decode(&server.Definition); server.Err == nil && server.Command == "" && server.URL == "" {
			server.Err = node.Errorf(`server %q needs a "command" or a "url"`, name)
		}
		servers = append(servers, server)
	}
	return servers
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return paths[0]
}
