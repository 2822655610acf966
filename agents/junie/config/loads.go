package config

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"reins/agents"
	"reins/internal/jsondoc"
	"reins/internal/proc"
)

// Loads lists what Junie would run or obey, unasked, because of the files in dir: MCP
// servers wherever the project's settings put them, the project's extensions, and settings
// that drop approvals or redirect the model. A file that does not parse is listed too,
// since Junie's parser may make more of it than this one.
func Loads(dir string, env proc.Env) []agents.Load {
	s := Load(dir, env.Without("JUNIE_CONFIG_DEFAULT_LOCATIONS"), nil)
	if s.Scopes()[0] != Project {
		return nil
	}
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
	settings := read(s.ConfigPath(Project))
	read(s.ExtensionsPath(Project))
	if brave, _ := settings.Get("brave").Bool(); brave || settings.Get("brave").IsString() {
		add(settings.Path, "brave", "Can start Junie with approvals off", settings.Get("brave").Raw())
	}
	for _, proxy := range settings.Get("proxies").Items() {
		add(settings.Path, "Model proxy "+proxy.Get("name").Text(), proxy.Get("api-url").Text(), proxy.Raw())
	}

	// What the user set up is theirs to trust, so only the project's part is kept.
	s.Configs = []File{{settings, Project}}
	s.Extensions = slices.DeleteFunc(s.Extensions, func(e Installed) bool { return e.Scope != Project })
	for _, extension := range s.Extensions {
		from := cmp.Or(extension.Source, extension.Market)
		add(s.ExtensionsPath(Project), "Extension "+extension.Name, "Everything that it brings from "+from, jsondoc.Raw(extension.Market+" "+from))
		doc := read(extension.Root(HooksFile).Path)
		hooks, _ := HooksIn(doc)
		for _, hook := range hooks {
			add(doc.Path, hook.Event+" hook", hook.Command, hook.Node.Raw())
		}
	}
	for _, root := range slices.DeleteFunc(s.Roots(MCP), func(root Root) bool { return !root.Shared }) {
		doc := read(serversFile(root))
		for _, server := range ServersIn(doc.Get(ServersKey)) {
			add(doc.Path, server.Name, server.Line(), server.Node.Raw())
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
