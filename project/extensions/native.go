package extensions

import (
	"slices"
	"strconv"

	"reins/agents/junie/config"
	"reins/project/edit"
)

// placeNative installs as Junie does: content in the shared cache, and a name in extensions.json.
func placeNative(setup *config.Setup, plan *edit.Plan, e installed, b *bundle) error {
	doc, err := plan.JSON(setup.ExtensionsPath(e.Scope))
	if err != nil {
		return err
	}
	if !doc.Get(e.Market).Exists() {
		entry := map[string]any{"url": e.Source, "source": map[string]string{"type": "git", "url": e.Source}, "extensions": []string{}}
		if err := doc.Set(entry, e.Market); err != nil {
			return err
		}
	}
	var names []string
	if err := doc.Get(e.Market, "extensions").Decode(&names); err != nil {
		return err
	}
	if !slices.Contains(names, e.Name) {
		if err := doc.Append(e.Name, e.Market, "extensions"); err != nil {
			return err
		}
	}
	plan.Note("The content goes to %s, which every project that uses %s shares.", setup.Label(e.Dir), e.Name)
	return plan.Mirror(e.Dir, b.files(nativeServers))
}

// removeNative leaves the cache alone: no list says which other projects use it.
func removeNative(setup *config.Setup, plan *edit.Plan, e installed) error {
	doc, err := plan.JSON(setup.ExtensionsPath(e.Scope))
	if err != nil {
		return err
	}
	for i, item := range slices.Backward(doc.Get(e.Market, "extensions").Items()) {
		if item.Text() == e.Name {
			doc.Remove(e.Market, "extensions", strconv.Itoa(i))
		}
	}
	plan.Note("Its content stays in %s, as other projects may use it.", setup.Label(e.Dir))
	return nil
}
