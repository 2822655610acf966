package extensions

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/jsondoc"
	"reins/project/capability"
	"reins/project/edit"
	"reins/project/market"
)

// originFile, in a copied extension, says which marketplace to update it from.
const originFile = ".reins-origin.json"

// installed is an extension of either sort. One that is not native has no Market.
type installed struct{ config.Installed }

func (e installed) native() bool { return e.Market != "" }

func allInstalled(setup *config.Setup) []installed {
	var all []installed
	for _, extension := range setup.Extensions {
		if extension.Source == "" && extension.Market == market.OfficialID {
			extension.Source = market.Official
		}
		all = append(all, installed{extension})
	}
	for _, scope := range setup.Scopes() {
		for _, dir := range config.List(setup.Copies(scope), "") {
			if source := textOf(filepath.Join(dir, originFile), "marketplace"); source != "" {
				all = append(all, installed{config.Installed{Name: filepath.Base(dir), Source: source, Scope: scope, Dir: dir}})
			}
		}
	}
	return all
}

func textOf(path, key string) string {
	doc, err := jsondoc.Read(path)
	if err != nil {
		return ""
	}
	return doc.Get(key).Text()
}

// List returns the installed extensions and the known marketplaces. It fetches nothing.
func List(setup *config.Setup, store market.Store) api.ExtensionList {
	list := api.ExtensionList{
		Installed: []api.SetupExtension{},
		Notices:   []string{capability.Note(capability.Extensions)},
		Problems:  slices.Clone(setup.Problems),
	}
	for _, e := range allInstalled(setup) {
		_, err := os.Stat(e.Dir)
		list.Installed = append(list.Installed, api.SetupExtension{
			Place: edit.Place(setup, config.Root{Scope: e.Scope}, e.Dir),
			Name:  e.Name, Marketplace: cmp.Or(e.Source, e.Market), Native: e.native(), Missing: err != nil,
			Description: cmp.Or(textOf(filepath.Join(e.Dir, "extension.json"), "description"), textOf(filepath.Join(e.Dir, claudePlugin), "description")),
		})
	}
	var err error
	if list.Marketplaces, err = store.List(setup); err != nil {
		list.Problems = append(list.Problems, err.Error())
	}
	return list
}
