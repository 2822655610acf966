package config

import (
	"fmt"
	"os"
	"slices"

	"reins/agents"
	"reins/internal/jsondoc"
	"reins/internal/proc"
)

// IndirectLoads lists what Junie would run because a file in dir points to it: the servers
// in extra locations, and the servers and hooks of the project's extensions. A file that
// does not parse is listed too, since Junie's parser may make more of it than this one.
func IndirectLoads(dir string, env proc.Env) []agents.Load {
	s := Load(dir, env.Without("JUNIE_CONFIG_DEFAULT_LOCATIONS"), nil)
	// What the user set up is theirs to trust.
	s.Configs = slices.DeleteFunc(s.Configs, func(file File) bool { return file.Scope != Project })
	s.Extensions = slices.DeleteFunc(s.Extensions, func(e Installed) bool { return e.Scope != Project })

	var loads []agents.Load
	add := func(path, name, runs string, source jsondoc.Raw) {
		loads = append(loads, agents.Load{File: s.Label(path), Name: name, Runs: runs, Source: string(source)})
	}
	read := func(path string) *jsondoc.Doc {
		doc, err := jsondoc.Read(path)
		if err != nil {
			add(path, "Unreadable file", err.Error(), stamp(path))
			doc, _ = jsondoc.Parse(path, nil)
		}
		return doc
	}
	for _, root := range s.Roots(MCP) {
		if root.Shared && root.Scope != Project {
			doc := read(serversFile(root))
			for _, server := range ServersIn(ActiveServers(doc)) {
				add(doc.Path, server.Name, server.Line(), server.Node.Raw())
			}
		}
	}
	for _, extension := range s.Extensions {
		doc := read(extension.Root(HooksFile).Path)
		hooks, _ := HooksIn(doc)
		for _, hook := range hooks {
			add(doc.Path, hook.Event+" hook", hook.Command, hook.Node.Raw())
		}
	}
	return loads
}

// stamp changes when a file that cannot be parsed does.
func stamp(path string) jsondoc.Raw {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return fmt.Appendf(nil, "%d %d", info.Size(), info.ModTime().UnixNano())
}
