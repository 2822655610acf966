// Package project shows what Junie will load in a folder, and edits it safely. Each
// subpackage has one topic: its List reads a config.Setup, and its edits return an edit.Plan.
package project

import (
	"slices"
	"strings"
	"unicode/utf8"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/textfile"
	"reins/project/edit"
	"reins/project/guidelines"
	"reins/project/library"
)

// markdown is a file that the set-up lists. No other can be opened through it.
type markdown struct {
	api.Place
	// kind is empty for a guideline.
	kind string
}

func findMarkdown(setup *config.Setup, path string) (markdown, error) {
	list := guidelines.List(setup)
	var all []markdown
	for _, file := range list.Files {
		all = append(all, markdown{Place: file.Place})
	}
	for _, place := range list.Creatable {
		all = append(all, markdown{Place: place})
	}
	for _, entry := range library.List(setup).Entries {
		all = append(all, markdown{entry.Place, entry.Kind})
	}
	i := slices.IndexFunc(all, func(m markdown) bool { return m.Path == setup.Expand(setup.Dir, path) })
	if i < 0 {
		return markdown{}, fault.NotFound("%s is not one of this project's guidelines, skills, agents or commands; list them to see the paths", path)
	}
	return all[i], nil
}

func (m markdown) read(setup *config.Setup) ([]byte, error) {
	return setup.ReadText(config.Root{Shared: m.Scope != config.User}, m.Path)
}

// OpenText returns a guideline, skill, agent or command for editing.
func OpenText(setup *config.Setup, path string) (api.SetupText, error) {
	file, err := findMarkdown(setup, path)
	if err != nil {
		return api.SetupText{}, err
	}
	data, err := file.read(setup)
	return api.SetupText{Path: file.Path, Text: textfile.Clean(data), Version: edit.Version(data)}, err
}

// SaveText plans to replace the text of a file that OpenText returned.
func SaveText(setup *config.Setup, text api.SetupText) (*edit.Plan, error) {
	file, err := findMarkdown(setup, text.Path)
	if err != nil {
		return nil, err
	}
	switch _, err := file.read(setup); {
	case err != nil:
		return nil, err
	case file.Scope == config.Extension:
		return nil, fault.Conflict("%s belongs to the extension %s, whose next update would undo an edit; create your own instead", file.Label, file.Origin)
	case len(text.Text) > textfile.MaxSize:
		return nil, fault.Invalid("the text is larger than %d MiB; shorten it", textfile.MaxSize>>20)
	case !utf8.ValidString(text.Text) || strings.ContainsRune(text.Text, 0):
		return nil, fault.Invalid("the new text is not UTF-8; convert it")
	}
	plan := edit.New(setup)
	clean := textfile.Clean([]byte(text.Text))
	if err := plan.Text(file.Path, func(string) string { return clean }); err != nil {
		return nil, err
	}
	if strings.TrimSpace(clean) == "" && text.Version != "" { // as when a script has nothing on stdin
		plan.Warn("The new text is empty, so %s loses all that it holds.", file.Label)
	}
	if file.kind == "" && text.Version == "" {
		guidelines.WarnOfHiding(setup, plan, file.Path)
	}
	if err := library.Parse(&api.LibraryEntry{Kind: file.kind, Name: library.NameOf(file.Path)}, clean); file.kind != "" && err != nil {
		plan.Warn("Junie will not load this %s: %v.", file.kind, err)
	}
	return plan, plan.Expect(file.Path, text.Version)
}
