package library

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/workspace"
	"reins/project/edit"
)

// Create plans a new skill, agent or command.
func Create(setup *config.Setup, fresh api.NewLibraryEntry) (*edit.Plan, error) {
	kind := config.Kind(fresh.Kind)
	scope, err := edit.Scope(setup, fresh.Scope)
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains([]config.Kind{config.Skill, config.Agent, config.Command}, kind):
		return nil, fault.Invalid("%q is not a kind; use skill, agent or command", fresh.Kind)
	case !validName().MatchString(fresh.Name):
		return nil, fault.Invalid("the name %q %s", fresh.Name, nameRule)
	case strings.TrimSpace(fresh.Description) == "":
		return nil, fault.Invalid("give the %s a description: Junie picks it by that", kind)
	}
	path := filepath.Join(setup.Base(scope), kind.Folder(), fresh.Name+".md")
	if kind == config.Skill {
		path = filepath.Join(setup.Base(scope), kind.Folder(), fresh.Name, skillFile)
	}
	if _, err := os.Lstat(path); err == nil {
		return nil, fault.Conflict("%s exists; edit it, or choose another name", setup.Label(path))
	}

	plan := edit.New(setup)
	for _, entry := range List(setup).Entries {
		if entry.Kind == fresh.Kind && entry.Name == fresh.Name && entry.Active {
			plan.Warn("%s has the same name, and Junie will use only one of the two.", entry.Label)
		}
	}
	front := frontMatter{Name: fresh.Name, Description: strings.TrimSpace(fresh.Description)}
	if kind == config.Command {
		front.Name = "" // a command is called by its file
	}
	header, err := yaml.Marshal(front)
	if err != nil {
		return nil, err
	}
	text := strings.TrimSpace("---\n"+string(header)+"---\n\n"+fresh.Body) + "\n"
	return plan, plan.Text(path, func(string) string { return text })
}

// AddFolder plans to register one more folder of skills.
func AddFolder(setup *config.Setup, folder api.SkillFolder) (*edit.Plan, error) {
	scope, err := edit.Scope(setup, folder.Scope)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(folder.Path) == "" {
		return nil, fault.Invalid("name the folder that holds the skills")
	}
	dir, err := workspace.Folder(setup.Expand(setup.Dir, folder.Path))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, skillFile)); err == nil {
		return nil, fault.Invalid("%s is one skill; register the folder above it", setup.Label(dir))
	}
	plan := edit.New(setup)
	if _, inside := workspace.Within(setup.Dir, dir); !inside && scope == config.Project {
		plan.Note("The folder is outside the project, so the setting will not work for others who clone it.")
	}
	return plan, plan.AddLocation(scope, config.Skill, dir)
}
