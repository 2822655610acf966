package config

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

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

// Line is the command line or the address, for people to read.
func (d Definition) Line() string {
	var words []string
	if d.Command != "" {
		words = append([]string{d.Command}, d.Args...)
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\r\n\"") {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.TrimSpace(strings.Join(words, " ") + " " + d.URL)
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
		path := serversFile(root)
		doc, err := jsondoc.Read(path)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		for i, group := range []jsondoc.Node{ActiveServers(doc), doc.Get(ParkedKey)} {
			key := []string{ServersKey, ParkedKey}[i]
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

// ActiveServers returns the object of an MCP file that Junie takes servers from.
// Claude's plugins may leave the key out of their .mcp.json.
func ActiveServers(doc *jsondoc.Doc) jsondoc.Node {
	if filepath.Base(doc.Path) == ".mcp.json" && !doc.Get(ServersKey).Exists() && !doc.Get(ParkedKey).Exists() {
		return doc.Get()
	}
	return doc.Get(ServersKey)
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

// serversFile returns the MCP file of a root. A native extension has a dot in
// the name, and one in Claude's format keeps the file at its top.
func serversFile(root Root) string {
	if root.Scope == Extension {
		for _, name := range []string{".mcp.json", "../.mcp.json"} {
			if _, err := os.Stat(filepath.Join(root.Path, name)); err == nil {
				return filepath.Join(root.Path, name)
			}
		}
	}
	return filepath.Join(root.Path, "mcp.json")
}
