package extensions

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/jsondoc"
	"reins/project/edit"
)

// placeLocated installs from a marketplace for which Junie's id is unknown: it gives
// the scope a copy of its own, and names that in Junie's location settings.
func placeLocated(setup *config.Setup, plan *edit.Plan, e installed, b *bundle) error {
	b.hooks.RewriteStrings(func(_ []string, _, text string) string { return commandWithRoot(text, e.Dir) })
	tree := b.files(locatedServers)
	source := e.Source
	if filepath.IsAbs(source) && e.Scope == config.Project {
		source = setup.Label(source) // the copy may be committed
	}
	origin, err := json.Marshal(map[string]string{"marketplace": source})
	if err != nil {
		return err
	}
	tree[originFile] = edit.Blob{Data: append(origin, '\n')}

	plan.Note("Junie's name for this marketplace is not published, so %s is copied to %s and loaded through location settings. Junie's /extensions will not list it.",
		e.Name, setup.Label(e.Dir))
	if plan.Brings.Guidelines != nil {
		plan.Note("No setting adds guidelines. To use this extension's, import them under Guidelines.")
	}
	if plan.Brings.Hooks != nil && e.Scope == config.Project {
		plan.Note("No setting loads hooks for one project only. They run when Junie is started with --config-location %s.",
			setup.Label(filepath.Join(e.Dir, config.HooksFile)))
	}
	return settle(setup, plan, e, tree, b.hooks)
}

func removeLocated(setup *config.Setup, plan *edit.Plan, e installed) error {
	none, err := jsondoc.Parse(config.HooksFile, nil)
	if err != nil {
		return err
	}
	return settle(setup, plan, e, nil, none)
}

// settle makes the copy hold tree, and the scope's settings name exactly the parts that it has.
func settle(setup *config.Setup, plan *edit.Plan, e installed, tree edit.Tree, hooks *jsondoc.Doc) error {
	names := slices.Collect(maps.Keys(tree))
	for _, kind := range []config.Kind{config.Skill, config.Agent, config.Command, config.MCP} {
		change := plan.RemoveLocation
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, kind.Folder()+"/") }) {
			change = plan.AddLocation
		}
		if err := change(e.Scope, kind, filepath.Join(e.Dir, kind.Folder())); err != nil {
			return err
		}
	}
	if e.Scope == config.User {
		if err := swapHooks(setup, plan, e, hooks); err != nil {
			return err
		}
	}
	return plan.Mirror(e.Dir, tree)
}

// swapHooks replaces, in the user's config.json, the hooks of the present copy with fresh ones.
func swapHooks(setup *config.Setup, plan *edit.Plan, e installed, fresh *jsondoc.Doc) error {
	old, err := jsondoc.Read(filepath.Join(e.Dir, config.HooksFile))
	if err != nil || old.Get("hooks").Equal(fresh.Get("hooks")) {
		return err
	}
	doc, err := plan.JSON(setup.ConfigPath(config.User))
	if err != nil {
		return err
	}
	for event, groups := range old.Get("hooks").Members() {
		for _, group := range groups.Items() {
			if i := slices.IndexFunc(doc.Get("hooks", event).Items(), group.Equal); i >= 0 {
				doc.Remove("hooks", event, strconv.Itoa(i))
				doc.Prune("hooks", event)
			} else {
				plan.Note("A %s hook of %s was changed or removed by hand in %s, and is left as it is.", event, e.Name, setup.Label(doc.Path))
			}
		}
	}
	for event, groups := range fresh.Get("hooks").Members() {
		for _, group := range groups.Items() {
			var value any
			if err := group.Decode(&value); err != nil {
				return err
			}
			if err := doc.Append(value, "hooks", event); err != nil {
				return err
			}
		}
	}
	return nil
}
