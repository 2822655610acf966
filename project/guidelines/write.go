package guidelines

import (
	"path/filepath"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/fault"
	"reins/internal/workspace"
	"reins/project/edit"
)

// Target returns the project file to add guidance to: the one in force, so that
// nothing gets hidden, or AGENTS.md at the top if none certainly is.
func Target(setup *config.Setup) string {
	for _, c := range resolve(setup, "").found {
		_, inProject := workspace.Within(setup.Dir, c.Path)
		if c.Active && !c.Uncertain && inProject && (c.Scope == config.Project || c.Scope == config.Extra) {
			return c.Path
		}
	}
	return filepath.Join(setup.Dir, "AGENTS.md")
}

// WarnOfHiding adds to plan what creating the file at path would do to the guidelines in force.
func WarnOfHiding(setup *config.Setup, plan *edit.Plan, path string) {
	now := resolve(setup, "")
	var hidden []string
	for _, after := range resolve(setup, path).found {
		was := slices.IndexFunc(now.found, func(c *candidate) bool { return c.Path == after.Path })
		switch {
		case after.Active:
		case after.Path == path:
			plan.Note("Junie will not read %s. %s", after.Label, after.Reason)
		case was >= 0 && (now.found[was].Active || now.found[was].Uncertain) && !after.Uncertain:
			hidden = append(hidden, after.Label)
		}
	}
	if hidden != nil {
		plan.Warn("Creating %s hides %s: Junie will stop reading that guidance.", setup.Label(path), strings.Join(hidden, ", "))
	}
}

// Import plans to append other agents' instructions to Target. No paths means all of them.
func Import(setup *config.Setup, paths []string) (*edit.Plan, error) {
	offered := resolve(setup, "").importable()
	chosen := offered
	if len(paths) > 0 {
		chosen = nil
	}
	for _, path := range paths {
		i := slices.IndexFunc(offered, func(c *candidate) bool { return c.Path == setup.Expand(setup.Dir, path) })
		if i < 0 {
			return nil, fault.NotFound("%s is not another agent's instruction file, or its text is in force already", path)
		}
		chosen = append(chosen, offered[i])
	}
	plan := edit.New(setup)
	if len(chosen) == 0 {
		return plan, nil
	}
	target := Target(setup)
	WarnOfHiding(setup, plan, target)
	return plan, plan.Text(target, func(text string) string {
		for _, c := range chosen {
			if strings.Contains(text, c.text) {
				continue
			}
			if text != "" {
				text = strings.TrimSuffix(text, "\n") + "\n\n"
			}
			text += importMark(c) + "\n" + c.text + "\n"
		}
		return text
	})
}

func importMark(c *candidate) string { return "<!-- Imported from " + c.Label + " -->" }

// importable returns the instructions that Junie does not read and that have not been imported.
func (r *resolver) importable() []*candidate {
	others := &resolver{Setup: r.Setup}
	in := func(name string) string { return filepath.Join(r.Dir, name) }
	others.add(config.Root{Scope: config.Project, Shared: true}, slices.Concat(
		[]string{in("CLAUDE.md"), in(".claude/CLAUDE.md"), in("GEMINI.md"), in(".cursorrules"), in(".windsurfrules"), in(".github/copilot-instructions.md")},
		config.List(in(".cursor/rules"), ".mdc"),
		config.List(in(".github/instructions"), ".instructions.md"),
	)...)
	// No location setting adds guidelines, so a copied extension's can only be imported.
	for _, scope := range r.Scopes() {
		for _, dir := range config.List(r.Copies(scope), "") {
			root := config.Installed{Name: filepath.Base(dir), Dir: dir}.Root("guidelines")
			others.add(root, config.List(root.Path, ".md")...)
		}
	}
	r.problems = append(r.problems, others.problems...)

	var inForce strings.Builder
	for _, c := range r.found {
		if c.Active {
			inForce.WriteString(c.text + "\n")
		}
	}
	return slices.DeleteFunc(others.found, func(c *candidate) bool {
		// Claude's way to use the shared file is a CLAUDE.md that only points to it.
		return c.text == "@AGENTS.md" || strings.Contains(inForce.String(), c.text) || strings.Contains(inForce.String(), importMark(c))
	})
}
