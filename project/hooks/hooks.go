// Package hooks lists the commands that Junie runs at events, and says where each one fires.
package hooks

import (
	"path/filepath"
	"slices"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/jsondoc"
	"reins/project/capability"
	"reins/project/edit"
	"reins/project/secret"
)

// Approving is the event whose hook approves an action just by succeeding. Reins never registers one.
const Approving = "PermissionRequest"

// List returns the hooks of every config file and extension, by source.
func List(setup *config.Setup) api.HookList {
	list := api.HookList{
		Hooks:    []api.SetupHook{},
		Problems: slices.Clone(setup.Problems),
		Notices: []string{
			"Hooks are an Early Access feature of Junie, and can change with any build.",
			"Reins never registers a " + Approving + " hook, and never moves a project's hooks into your own configuration.",
		},
	}
	add := func(doc *jsondoc.Doc, root config.Root, skipped string) {
		found, problems := config.HooksIn(doc)
		list.Problems = append(list.Problems, edit.Messages(problems)...)
		for _, hook := range found {
			list.Hooks = append(list.Hooks, describe(hook, edit.Place(setup, root, doc.Path), skipped))
		}
	}
	addFile := func(root config.Root, skipped string) {
		if doc, err := jsondoc.Read(root.Path); err != nil {
			list.Problems = append(list.Problems, err.Error())
		} else {
			add(doc, root, skipped)
		}
	}

	for _, file := range setup.Configs {
		skipped := ""
		if file.Scope == config.Project {
			skipped = "Junie skips the hooks in a project's own config.json. " + optIn(setup, file.Path)
		}
		add(file.Doc, config.Root{Scope: file.Scope}, skipped)
	}
	seen := map[string]bool{}
	for _, extension := range setup.Extensions {
		if !seen[extension.Dir] {
			seen[extension.Dir] = true
			addFile(extension.Root(config.HooksFile), "")
		}
	}
	if setup.Scopes()[0] == config.Project {
		for _, dir := range config.List(setup.Copies(config.Project), "") {
			root := config.Installed{Name: filepath.Base(dir), Dir: dir}.Root(config.HooksFile)
			if !slices.ContainsFunc(setup.Configs, func(file config.File) bool { return file.Path == root.Path }) {
				addFile(root, "No setting loads hooks for one project only. "+optIn(setup, root.Path))
			}
		}
	}
	return list
}

func optIn(setup *config.Setup, path string) string {
	return "To run them, start Junie with --config-location " + setup.Label(path) + "."
}

func describe(hook config.Hook, place api.Place, skipped string) api.SetupHook {
	shown := api.SetupHook{Place: place, Event: hook.Event, Matcher: hook.Matcher, Command: secret.Text(hook.Command), Skipped: skipped}
	if err := hook.Node.Get("timeout").Decode(&shown.Timeout); err != nil {
		shown.Warnings = append(shown.Warnings, err.Error())
	}
	row, known := capability.Find(capability.Hook(hook.Event))
	shown.Fires = row.Support
	if !known && skipped == "" {
		shown.Skipped = "Junie documents no event called " + hook.Event + "."
	}
	if shown.Skipped != "" {
		shown.Fires = api.Support{Terminal: capability.Unsupported, OneShot: capability.Unsupported, ACP: capability.Unsupported, IDE: capability.Unknown}
	}
	if hook.Event == Approving {
		shown.Warnings = append(shown.Warnings, row.Note+" A hook that only logs or notifies lets everything through.")
	}
	return shown
}
