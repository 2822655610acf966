// Package library lists and creates Junie's skills, custom agents and commands.
package library

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/textfile"
	"reins/project/capability"
	"reins/project/edit"
)

// skillFile is the file that makes a folder a skill.
const skillFile = "SKILL.md"

// List returns the entries of every root, with what is broken or shadowed marked.
func List(setup *config.Setup) api.Library {
	list := api.Library{Entries: []api.LibraryEntry{}, Notices: []string{capability.Note(capability.Skills)}, Problems: setup.Problems}
	for _, kind := range []config.Kind{config.Skill, config.Agent, config.Command} {
		var entries []api.LibraryEntry
		for _, root := range setup.Roots(kind) {
			for _, path := range paths(kind, root.Path) {
				if entry, ok := read(setup, kind, root, path); ok {
					entries = append(entries, entry)
				}
			}
		}
		markClashes(entries)
		slices.SortStableFunc(entries, func(a, b api.LibraryEntry) int { return strings.Compare(a.Name, b.Name) })
		list.Entries = append(list.Entries, entries...)
	}
	return list
}

func paths(kind config.Kind, dir string) []string {
	if kind != config.Skill {
		return config.List(dir, ".md")
	}
	var files []string
	for _, folder := range config.List(dir, "") {
		files = append(files, filepath.Join(folder, skillFile))
	}
	return files
}

func read(setup *config.Setup, kind config.Kind, root config.Root, path string) (api.LibraryEntry, bool) {
	data, err := setup.ReadText(root, path)
	if data == nil && err == nil {
		return api.LibraryEntry{}, false
	}
	entry := api.LibraryEntry{Place: edit.Place(setup, root, path), Kind: string(kind), Name: NameOf(path), Reason: root.Off}
	if err == nil {
		err = Parse(&entry, textfile.Clean(data))
	}
	if err != nil {
		entry.Broken, entry.Reason = true, "Junie cannot load it: "+err.Error()
	}
	entry.Active = entry.Reason == ""
	return entry, true
}

// NameOf is what the entry at path is called unless its front matter says otherwise.
func NameOf(path string) string {
	if filepath.Base(path) == skillFile {
		return filepath.Base(filepath.Dir(path))
	}
	return strings.TrimSuffix(filepath.Base(path), ".md")
}

// markClashes applies the one rule that Junie documents, that a project's skill beats
// the user's, and flags every other pair of one name.
func markClashes(entries []api.LibraryEntry) {
	byName := map[string][]*api.LibraryEntry{}
	for i := range entries {
		entry := &entries[i]
		if !entry.Active {
			continue
		}
		rivals := byName[entry.Name]
		if rivals != nil && entry.Kind == string(config.Skill) && rivals[0].Scope == config.Project && entry.Scope == config.User {
			entry.Active, entry.Reason = false, "Shadowed by "+rivals[0].Label+": the project wins."
			continue
		}
		if rivals != nil {
			const clash = "%s has the same name, and Junie does not say which it takes."
			entry.Reason, rivals[0].Reason = fmt.Sprintf(clash, rivals[0].Label), fmt.Sprintf(clash, entry.Label)
		}
		byName[entry.Name] = append(rivals, entry)
	}
}
