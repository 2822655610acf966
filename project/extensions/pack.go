package extensions

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/fault"
	"reins/internal/jsondoc"
	"reins/internal/workspace"
	"reins/project/edit"
	"reins/project/market"
	"reins/project/secret"
	"reins/project/servers"
)

// Packing says what to pack, and where to.
type Packing struct {
	// From is the folder of skills, agents, commands, guidelines, servers and hooks.
	From string
	// To is the marketplace's folder, which need not exist.
	To string
	// Name and Description default to those in From's extension.json, and the name then to the folder's.
	Name, Description string
}

// Pack plans a native extension, and its entry in a marketplace, that work wherever they are moved.
func Pack(setup *config.Setup, packing Packing) (*edit.Plan, error) {
	from, err := workspace.Folder(packing.From)
	if err != nil {
		return nil, err
	}
	to, err := workspace.Resolve(packing.To)
	if err != nil {
		return nil, fault.Invalid("cannot use %s: %w", packing.To, err)
	}
	about := filepath.Join(from, "extension.json")
	name := cmp.Or(packing.Name, textOf(about, "name"), filepath.Base(from))
	description := cmp.Or(packing.Description, textOf(about, "description"), name)
	target := filepath.Join(to, "extensions", name)
	_, inTarget := workspace.Within(target, from)
	switch {
	case !config.PlainName(name):
		return nil, fault.Invalid("%q cannot be the name of an extension; give one with --name", name)
	case inTarget || from == to:
		return nil, fault.Invalid("the result would replace what is being packed; choose another folder for the marketplace")
	case from == setup.Home:
		return nil, fault.Invalid("the Junie home holds your keys and sessions; copy what you want to share to a folder, and pack that")
	}

	plan := edit.New(setup)
	b, err := readPackable(plan, from, to)
	if err != nil {
		return nil, err
	}
	if plan.Brings = b.contents(); reflect.ValueOf(*plan.Brings).IsZero() {
		return nil, fault.Invalid("%s has nothing to pack: it needs skills/, agents/, commands/, guidelines/, AGENTS.md, mcp/mcp.json or hooks/hooks.json", from)
	}
	manifest, err := b.take("extension.json")
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(manifest.Set(name, "name"), manifest.Set(description, "description")); err != nil {
		return nil, err
	}
	b.tree["extension.json"] = edit.Blob{Data: manifest.Bytes()}
	if _, err := os.Stat(target); err == nil {
		plan.Warn("This replaces everything in %s.", setup.Label(target))
	}
	return plan, cmp.Or(addEntry(plan, to, name, description), plan.Mirror(target, b.files(nativeServers)))
}

// readPackable reads what belongs in the extension, with its own files named by the root variable.
func readPackable(plan *edit.Plan, from, to string) (*bundle, error) {
	tree, err := edit.ReadTree(from, from, func(name string) bool { return filepath.Join(from, name) == to || !isPart(name) || holdsKeys(name) })
	if err != nil {
		return nil, err
	}
	for loose, native := range map[string]string{"AGENTS.md": "guidelines/AGENTS.md", "mcp.json": locatedServers, "hooks.json": config.HooksFile} {
		if blob, ok := tree[loose]; ok {
			if _, both := tree[native]; both {
				return nil, fault.Invalid("%s has both %s and %s; join them", from, loose, native)
			}
			tree[native] = blob
			delete(tree, loose)
		}
	}
	b, err := open(plan, tree)
	if err != nil {
		return nil, err
	}
	own := &ownFiles{dir: from, plan: plan}
	if err := cmp.Or(own.rewrite(b), refuseSecrets(b)); err != nil {
		return nil, err
	}
	// A program of the folder's own may need any file beside it. The rest of a .junie is private.
	if own.used != nil && filepath.Base(from) != ".junie" {
		rest, err := edit.ReadTree(from, from, func(name string) bool {
			return name != "." && (filepath.Join(from, name) == to || isPart(name) || holdsKeys(name) || name[0] == '.')
		})
		if err != nil {
			return nil, err
		}
		maps.Copy(b.tree, rest)
	}
	names := slices.Collect(maps.Keys(b.tree))
	for _, used := range own.used {
		if used != "." && !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name+"/", used+"/") }) {
			return nil, fault.Invalid("a server or hook uses %s, which is missing or is never packed; put it under scripts/", used)
		}
	}
	return b, nil
}

func isPart(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{
		".", "skills", "agents", "commands", "guidelines", "mcp", "hooks", "scripts",
		"AGENTS.md", "extension.json", "mcp.json", claudeServers, "hooks.json", "README.md", "LICENSE",
	}, top)
}

func holdsKeys(name string) bool { return strings.HasPrefix(path.Base(name)+".", ".env.") }

func refuseSecrets(b *bundle) error {
	for _, server := range config.ServersIn(b.servers.Get(config.ServersKey)) {
		if servers.Secrets(server.Definition) != nil {
			return fault.Invalid("the server %s has what looks like a secret, and an extension is for sharing; take it out", server.Name)
		}
	}
	all, _ := config.HooksIn(b.hooks)
	for _, hook := range all {
		if secret.Text(hook.Command) != hook.Command {
			return fault.Invalid("a %s hook has what looks like a secret, and an extension is for sharing; take it out", hook.Event)
		}
	}
	return nil
}

func addEntry(plan *edit.Plan, marketplace, name, description string) error {
	doc, err := plan.JSON(filepath.Join(marketplace, market.NativeManifest))
	if err != nil {
		return err
	}
	if !doc.Get("name").Exists() {
		title := filepath.Base(marketplace)
		if err := cmp.Or(doc.Set(title, "name"), doc.Set(title, "owner", "name")); err != nil {
			return err
		}
	}
	entries := doc.Get("extensions").Items()
	i := slices.IndexFunc(entries, func(entry jsondoc.Node) bool { return entry.Get("name").Text() == name })
	if i < 0 {
		i = len(entries)
		if err := doc.Append(map[string]string{"name": name}, "extensions"); err != nil {
			return err
		}
	}
	return cmp.Or(
		doc.Set("./extensions/"+name, "extensions", strconv.Itoa(i), "source"),
		doc.Set(description, "extensions", strconv.Itoa(i), "description"),
	)
}
