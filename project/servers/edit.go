package servers

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/jsondoc"
	"reins/internal/workspace"
	"reins/project/capability"
	"reins/project/edit"
)

// Edit plans one change to the servers.
func Edit(setup *config.Setup, change api.ServerEdit) (*edit.Plan, error) {
	plan := edit.New(setup)
	if change.Action == "add" {
		scope, err := edit.Scope(setup, change.Where)
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(change.Name) == "" || strings.ContainsFunc(change.Name, unicode.IsControl) {
			return nil, fault.Invalid("give the server a name, on one line")
		}
		return plan, save(setup, plan, config.Server{Name: change.Name, File: fileOf(setup, scope)}, change.Definition)
	}

	server, err := find(setup, change.ServerRef)
	if err != nil {
		return nil, err
	}
	if server.Root.Scope == config.Extension {
		if change.Action != "enable" && change.Action != "disable" {
			return nil, fault.Conflict("%q belongs to the extension %s; disable it, or remove the extension", server.Name, server.Root.Origin)
		}
		plan.Note("This holds wherever that copy of %s is used, until it is updated.", server.Root.Origin)
	}
	doc, err := plan.JSON(server.File)
	if err != nil {
		return nil, err
	}
	switch change.Action {
	case "change":
		err = save(setup, plan, server, change.Definition)
	case "enable", "disable":
		err = park(doc, server, change.Action == "disable")
	case "remove":
		doc.Remove(keyOf(server.Parked), server.Name)
		doc.Prune(config.ParkedKey)
	default:
		err = fault.Invalid("%q is not an action; use add, change, enable, disable or remove", change.Action)
	}
	return plan, err
}

func fileOf(setup *config.Setup, scope string) string {
	return filepath.Join(setup.Base(scope), "mcp", "mcp.json")
}

func keyOf(parked bool) string {
	if parked {
		return config.ParkedKey
	}
	return config.ServersKey
}

// park moves a server out of Junie's sight, or back, with its text unchanged.
func park(doc *jsondoc.Doc, server config.Server, parked bool) error {
	from, to := keyOf(!parked), keyOf(parked)
	entry := doc.Get(from, server.Name)
	if server.Parked == parked {
		return nil
	} else if !entry.Exists() {
		return server.Node.Errorf("%q is not under %s, so it cannot be moved out of that", server.Name, from)
	}
	if other := doc.Get(to, server.Name); other.Exists() {
		return other.Errorf("%q is under both %s and %s; remove one", server.Name, from, to)
	}
	if err := doc.Set(entry.Raw(), to, server.Name); err != nil {
		return err
	}
	doc.Remove(from, server.Name)
	doc.Prune(config.ParkedKey)
	return nil
}

// save writes a definition over server, which has no Node if it is new.
func save(setup *config.Setup, plan *edit.Plan, server config.Server, given api.ServerDefinition) error {
	definition, err := unmask(given, server.Definition)
	if err != nil {
		return err
	}
	if err := validate(definition, given.Timeout); err != nil {
		return err
	}
	path, key, known := server.File, keyOf(server.Parked), Secrets(server.Definition)
	_, inProject := workspace.Within(setup.Dir, path)
	if own := fileOf(setup, config.User); inProject && path != own &&
		slices.ContainsFunc(Secrets(definition), func(s string) bool { return !slices.Contains(known, s) }) {
		plan.Warn("%s has a secret, and %s is usually committed. It goes to %s instead, where it applies to all your projects.",
			server.Name, setup.Label(path), setup.Label(own))
		if server.Node.Exists() {
			doc, err := plan.JSON(path)
			if err != nil {
				return err
			}
			doc.Remove(key, server.Name)
		}
		path = own
	}

	doc, err := plan.JSON(path)
	if err != nil {
		return err
	}
	if !server.Node.Exists() || path != server.File {
		if doc.Get(config.ServersKey, server.Name).Exists() || doc.Get(config.ParkedKey, server.Name).Exists() {
			return fault.Conflict("%s already has a server called %q; edit that one, or choose another name", setup.Label(path), server.Name)
		}
		var entry any = definition
		if server.Node.Exists() {
			entry = server.Node.Raw()
		}
		if err := doc.Set(entry, key, server.Name); err != nil {
			return err
		}
	}
	if err := setFields(doc, []string{key, server.Name}, server, definition, given.Timeout); err != nil {
		return err
	}
	if strings.Contains(string(doc.Get(key, server.Name).Raw()), "${") {
		plan.Note("%s", capability.Note(capability.Servers))
	}
	return nil
}

// setFields changes the keys that Junie defines, and leaves any other alone.
func setFields(doc *jsondoc.Doc, entry []string, old config.Server, d config.Definition, ms int) error {
	for _, field := range []struct {
		key      string
		value    any
		has, had bool
	}{
		{"command", d.Command, d.Command != "", old.Command != ""},
		{"args", d.Args, len(d.Args) > 0, len(old.Args) > 0},
		{"env", d.Env, len(d.Env) > 0, len(old.Env) > 0},
		{"url", d.URL, d.URL != "", old.URL != ""},
		{"headers", d.Headers, len(d.Headers) > 0, len(old.Headers) > 0},
		{"timeout", ms, ms != 0, timeout(old) != 0},
	} {
		path := append(slices.Clip(entry), field.key)
		if field.has {
			if err := doc.Set(field.value, path...); err != nil {
				return err
			}
		} else if field.had {
			doc.Remove(path...)
		}
	}
	return nil
}
