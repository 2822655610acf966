// Package extensions installs, updates, removes and packs Junie's extensions.
package extensions

import (
	"maps"
	"path"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/jsondoc"
	"reins/project/edit"
	"reins/project/hooks"
	"reins/project/library"
)

// The files of an extension that can start a process.
const (
	nativeServers  = "mcp/.mcp.json"
	locatedServers = "mcp/mcp.json"
	claudeServers  = ".mcp.json"
	claudePlugin   = ".claude-plugin/plugin.json"
)

// bundle is an extension whose servers and hooks have been taken out of its files. They
// are written back in one place each, so that no more is installed than was shown.
type bundle struct {
	tree           edit.Tree
	servers, hooks *jsondoc.Doc
}

func open(plan *edit.Plan, tree edit.Tree) (*bundle, error) {
	b := &bundle{tree: tree}
	var err error
	if b.hooks, err = b.take(config.HooksFile); err != nil {
		return nil, err
	}
	// The file may be passed to Junie as a config file, where another key could switch approvals off.
	for _, key := range keys(b.hooks.Get()) {
		if key != "hooks" && key != "description" {
			b.hooks.Remove(key)
		}
	}
	if b.hooks.Remove("hooks", hooks.Approving) {
		plan.Note("Its %s hook is left out: such a hook approves an action just by succeeding.", hooks.Approving)
	}
	if _, problems := config.HooksIn(b.hooks); problems != nil {
		return nil, problems[0]
	}
	if b.servers, err = jsondoc.Parse(nativeServers, nil); err != nil {
		return nil, err
	}
	for _, name := range []string{claudePlugin, claudeServers, locatedServers, nativeServers} {
		if err := b.gather(plan, name); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func keys(object jsondoc.Node) []string {
	return slices.Collect(maps.Keys(maps.Collect(object.Members())))
}

// take removes a JSON file from the tree and parses it. A file system may ignore
// case, so every spelling of the name goes.
func (b *bundle) take(name string) (*jsondoc.Doc, error) {
	data := b.tree[name].Data
	maps.DeleteFunc(b.tree, func(other string, _ edit.Blob) bool { return strings.EqualFold(other, name) })
	return jsondoc.Parse(name, data)
}

// gather moves the servers of one file into the bundle.
func (b *bundle) gather(plan *edit.Plan, name string) error {
	doc, err := b.take(name)
	if err != nil {
		return err
	}
	group := config.ActiveServers(doc)
	for _, server := range config.ServersIn(group) {
		if server.Err != nil {
			return server.Err
		}
		if err := b.servers.Set(server.Node.Raw(), config.ServersKey, server.Name); err != nil {
			return err
		}
	}
	if name == claudePlugin && keys(doc.Get()) != nil {
		if doc.Remove("hooks") || group.IsString() && path.Clean(group.Text()) != claudeServers {
			plan.Note("What %s says of hooks, or of servers in other files, is left out: Junie does not document it.", name)
		}
		doc.Remove(config.ServersKey)
		b.tree[name] = edit.Blob{Data: doc.Bytes()}
	}
	return nil
}

// files returns the whole extension, with its servers in the file of that name.
func (b *bundle) files(serversFile string) edit.Tree {
	tree := maps.Clone(b.tree)
	if b.servers.Get(config.ServersKey).Exists() {
		tree[serversFile] = edit.Blob{Data: b.servers.Bytes()}
	}
	if keys(b.hooks.Get("hooks")) != nil {
		tree[config.HooksFile] = edit.Blob{Data: b.hooks.Bytes()}
	}
	return tree
}

func (b *bundle) contents() *api.Contents {
	contents := &api.Contents{}
	for _, name := range slices.Sorted(maps.Keys(b.tree)) {
		for pattern, list := range map[string]*[]string{
			"skills/*/SKILL.md": &contents.Skills, "agents/*.md": &contents.Agents,
			"commands/*.md": &contents.Commands, "guidelines/*.md": &contents.Guidelines,
		} {
			if ok, _ := path.Match(pattern, name); ok {
				*list = append(*list, library.NameOf(name))
			}
		}
	}
	for _, server := range config.ServersIn(b.servers.Get(config.ServersKey)) {
		contents.Servers = append(contents.Servers, server.Name+": "+server.Line())
	}
	all, _ := config.HooksIn(b.hooks)
	for _, hook := range all {
		contents.Hooks = append(contents.Hooks, hook.Event+": "+hook.Command)
	}
	return contents
}
