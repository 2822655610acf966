// Package allowlist reads, edits and evaluates the rules for what Junie may do unasked.
package allowlist

import (
	"os"
	"path/filepath"
	"slices"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/jsondoc"
	"reins/internal/textfile"
	"reins/project/capability"
	"reins/project/edit"
)

// The only two actions. Junie has no deny.
const (
	Allow = "allow"
	Ask   = "ask"
)

// Executables is the group of terminal commands.
const Executables = "executables"

func groups() []api.AllowGroup {
	return []api.AllowGroup{
		{Name: Executables, Covers: "Terminal commands, tests and builds"},
		{Name: "fileEditing", Covers: "Edits outside the project, and to build scripts"},
		{Name: "mcpTools", Covers: "MCP tools, named server:tool"},
		{Name: "readOutsideProject", Covers: "Reading files outside the project"},
		{Name: "readSecretFile", Covers: "Reading secret files"},
	}
}

func pathOf(setup *config.Setup) string { return filepath.Join(setup.Home, "allowlist.json") }

// Read returns the user's allowlist. What would make Junie reject the file is in Rejected.
func Read(setup *config.Setup) api.Allowlist {
	path := pathOf(setup)
	data, err := textfile.Read(path)
	var doc *jsondoc.Doc
	if err == nil {
		doc, err = jsondoc.Parse(path, data)
	}
	list := api.Allowlist{DefaultBehavior: Ask, Groups: []api.AllowGroup{}}
	if err != nil {
		list.Rejected = []string{err.Error()}
	} else {
		list = decode(doc)
	}
	list.Place, list.Version = edit.Place(setup, config.Root{Scope: config.User}, path), edit.Version(data)
	list.Notices = []string{
		"The level Ask is brave mode Off: these rules decide, and you are asked about the rest. " +
			"Auto is brave mode Auto: Junie's own safety check passes more. " +
			"Full acts like brave mode On, where nothing is asked; Reins gets there by allowing each request, so your terminal's setting stays.",
		capability.Notice(capability.Allowlist),
	}
	if _, err := os.Stat(filepath.Join(setup.Base(config.Project), "allowlist.json")); err == nil && setup.Scopes()[0] == config.Project {
		list.Problems = append(list.Problems, "Junie ignores this project's .junie/allowlist.json; it reads only "+list.Label)
	}
	return list
}

type decoder struct{ list api.Allowlist }

func decode(doc *jsondoc.Doc) api.Allowlist {
	d := decoder{api.Allowlist{DefaultBehavior: Ask, AllowReadonlyCommands: true}}
	if action := d.action(doc.Get("defaultBehavior")); action != "" {
		d.list.DefaultBehavior = action
	}
	readonly := doc.Get("allowReadonlyCommands")
	if value, ok := readonly.Bool(); ok {
		d.list.AllowReadonlyCommands = value
	} else if readonly.Exists() {
		d.reject(readonly, "allowReadonlyCommands must be true or false")
	}
	all := doc.Get("rules")
	if all.Exists() && !all.IsObject() {
		d.reject(all, `"rules" must be an object with a key for each group`)
	}
	for _, group := range groups() {
		d.list.Groups = append(d.list.Groups, d.group(group, all.Get(group.Name)))
	}
	for name, node := range all.Members() {
		if _, err := groupOf(d.list, name); err != nil {
			d.doubt(node, "%v", err)
		}
	}
	if !doc.Standard() {
		d.doubt(doc.Get(), "the file has comments or trailing commas, which Junie is not known to accept")
	}
	return d.list
}

func (d *decoder) group(group api.AllowGroup, node jsondoc.Node) api.AllowGroup {
	rules := node.Get("rules")
	if node.Exists() && !node.IsObject() {
		d.reject(node, `rules.%s must be an object, {"rules": [...]}`, group.Name)
	} else if rules.Exists() && !rules.IsArray() {
		d.reject(rules, "rules.%s.rules must be a list", group.Name)
	}
	group.Default, group.Rules = d.action(node.Get("default")), []api.AllowRule{}
	for _, item := range rules.Items() {
		prefix, pattern := item.Get("prefix"), item.Get("pattern")
		rule := api.AllowRule{Prefix: prefix.Text(), Pattern: pattern.Text(), Action: item.Get("action").Text()}
		d.action(item.Get("action"))
		switch {
		case !item.Get("action").Exists():
			d.reject(item, `a rule of %s must be an object with an "action"`, group.Name)
		case prefix.Exists() && !prefix.IsString(), pattern.Exists() && !pattern.IsString():
			d.reject(item, "a prefix or pattern must be a string")
		default:
			if err := checkMatcher(rule); err != nil {
				d.doubt(item, "%v; what Junie makes of this one is unknown", err)
			}
		}
		group.Rules = append(group.Rules, rule)
	}
	return group
}

func (d *decoder) action(node jsondoc.Node) string {
	if slices.Contains([]string{Allow, Ask}, node.Text()) {
		return node.Text()
	}
	if node.Exists() {
		d.reject(node, `%s is not an action: Junie has only "allow" and "ask"`, node.Raw())
	}
	return ""
}

func (d *decoder) reject(node jsondoc.Node, format string, args ...any) {
	d.list.Rejected = append(d.list.Rejected, node.Errorf(format, args...).Error())
}

func (d *decoder) doubt(node jsondoc.Node, format string, args ...any) {
	d.list.Problems = append(d.list.Problems, node.Errorf(format, args...).Error())
}
