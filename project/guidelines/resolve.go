// Package guidelines works out which guideline files Junie obeys in a project,
// and imports other agents' instructions without hiding any.
package guidelines

import (
	"path/filepath"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/textfile"
	"reins/project/edit"
)

// candidate is a file that exists, or that a plan would create.
type candidate struct {
	api.Guideline
	text string
}

type resolver struct {
	*config.Setup
	// planned is a file to treat as existing.
	planned  string
	found    []*candidate
	problems []string
}

// List returns every guideline file, the strongest first, and the text in force.
func List(setup *config.Setup) api.Guidelines {
	r := resolve(setup, "")
	list := api.Guidelines{Files: []api.Guideline{}, Combined: r.combined()}
	for _, c := range r.found {
		list.Files = append(list.Files, c.Guideline)
	}
	for _, root := range []config.Root{
		{Path: filepath.Join(setup.Dir, "AGENTS.md"), Scope: config.Project},
		{Path: filepath.Join(setup.Dir, ".junie", "AGENTS.md"), Scope: config.Project},
		{Path: filepath.Join(setup.Home, "AGENTS.md"), Scope: config.User},
	} {
		if !r.has(root.Path) {
			list.Creatable = append(list.Creatable, edit.Place(setup, root, root.Path))
		}
	}
	for _, c := range r.importable() {
		list.Importable = append(list.Importable, c.Place)
	}
	list.Problems = slices.Concat(setup.Problems, r.problems)
	return list
}

func resolve(setup *config.Setup, planned string) *resolver {
	r := &resolver{Setup: setup, planned: planned}
	junie := setup.Base(config.Project)
	project := config.Root{Scope: config.Project, Shared: true}

	var named, own []*candidate
	if root, ok := setup.NamedGuidelines(); ok {
		if named = r.add(root, root.Path); named == nil {
			r.problems = append(r.problems, root.Origin+" names "+setup.Label(root.Path)+", which does not exist, so the usual order applies")
		}
	}
	if setup.Scopes()[0] == config.Project {
		own = r.add(project, filepath.Join(junie, "AGENTS.md"))
	}
	top := r.add(project, filepath.Join(setup.Dir, "AGENTS.md"))
	companions := r.add(project, append([]string{filepath.Join(junie, "playbook.md")}, config.List(filepath.Join(junie, "rules"), ".md")...)...)
	legacy := r.add(project, filepath.Join(junie, "guidelines.md"))
	legacyFolder := r.add(project, config.List(filepath.Join(junie, "guidelines"), ".md")...)

	switch {
	case named != nil:
		r.win(named, "Named by "+named[0].Origin+", which comes before every other file.")
	case own != nil:
		r.win(own, "Junie's first choice, read alone.")
	case top != nil:
		r.win(top, "Read because there is no .junie/AGENTS.md.")
		mark(companions, true, false, "Read along with AGENTS.md.")
	case companions != nil:
		mark(companions, true, true, "There is no AGENTS.md, and Junie does not say whether this loads without one. Create AGENTS.md to be sure.")
		mark(append(legacy, legacyFolder...), false, true, "Hidden if Junie loads "+companions[0].Label+" without an AGENTS.md, which it does not say.")
	case legacy != nil:
		r.win(legacy, "The legacy file, read because there is no AGENTS.md.")
		mark(legacyFolder, false, true, "Junie reads .junie/guidelines.md or this folder, and does not say which when both exist.")
	default:
		mark(legacyFolder, true, false, "The legacy folder, read because there is no AGENTS.md.")
	}

	mark(r.add(config.Root{Scope: config.User}, filepath.Join(setup.Home, "AGENTS.md")), true, false,
		"Added in every project. The project's guidelines win a conflict.")
	for _, extension := range setup.Extensions {
		root := extension.Root("guidelines")
		mark(r.add(root, config.List(root.Path, ".md")...), true, false, "Added by the extension "+extension.Name+".")
	}
	return r
}

// add notes the paths that exist and are not known yet, and returns them.
func (r *resolver) add(root config.Root, paths ...string) []*candidate {
	var added []*candidate
	for _, path := range paths {
		if r.has(path) {
			continue
		}
		data, err := r.ReadText(root, path)
		if err != nil {
			r.problems = append(r.problems, err.Error())
		} else if data == nil && path != r.planned {
			continue
		}
		added = append(added, &candidate{api.Guideline{Place: edit.Place(r.Setup, root, path)}, strings.TrimSpace(textfile.Clean(data))})
	}
	r.found = append(r.found, added...)
	return added
}

func (r *resolver) has(path string) bool {
	return slices.ContainsFunc(r.found, func(c *candidate) bool { return c.Path == path })
}

// win makes one file active and hides the project's others.
func (r *resolver) win(winner []*candidate, reason string) {
	mark(r.found, false, false, "Hidden by "+winner[0].Label+".")
	if winner[0].text == "" && len(r.found) > 1 {
		reason += " It has no text, and still counts."
	}
	mark(winner, true, false, reason)
}

func mark(files []*candidate, active, uncertain bool, reason string) {
	for _, c := range files {
		c.Active, c.Uncertain, c.Reason = active, uncertain, reason
	}
}

// combined joins the active files, and says so on each whose text is already there.
func (r *resolver) combined() string {
	var texts []string
	first := map[string]string{}
	for _, c := range r.found {
		if !c.Active || c.text == "" {
			continue
		}
		if label, repeated := first[c.text]; repeated {
			c.Reason += " Its text is that of " + label + ", and counts once."
			continue
		}
		first[c.text], texts = c.Label, append(texts, c.text)
	}
	return strings.Join(texts, "\n\n")
}
