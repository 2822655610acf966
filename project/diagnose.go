package project

import (
	"slices"

	"reins/agents/junie/config"
	"reins/project/allowlist"
	"reins/project/capability"
	"reins/project/guidelines"
	"reins/project/hooks"
	"reins/project/library"
	"reins/project/servers"
)

// Diagnosis is what reins doctor says of a folder's set-up.
type Diagnosis struct {
	// Failures are files that cannot be read, or that Junie would overwrite.
	Failures []string
	// Warnings are things that do not do what they seem to.
	Warnings []string
	// Notes say where a feature that is in use does not work.
	Notes []string
}

// Diagnose gathers what each topic's list finds wrong.
func Diagnose(setup *config.Setup) Diagnosis {
	guides, mcp, rules, hooked := guidelines.List(setup), servers.List(setup), allowlist.Read(setup), hooks.List(setup)
	var d Diagnosis
	add := func(list *[]string, prefix string, texts ...string) {
		for _, text := range texts {
			if text != "" && !slices.Contains(d.Failures, text) && !slices.Contains(*list, prefix+text) {
				*list = append(*list, prefix+text)
			}
		}
	}
	add(&d.Failures, "Junie would reject and overwrite ", rules.Rejected...)
	add(&d.Failures, "", slices.Concat(mcp.Problems, hooked.Problems)...)
	add(&d.Warnings, "", slices.Concat(guides.Problems, rules.Problems)...)
	for _, file := range guides.Files {
		if !file.Active || file.Uncertain {
			add(&d.Warnings, file.Label+": ", file.Reason)
		}
	}
	for _, server := range mcp.Servers {
		add(&d.Warnings, "MCP server "+server.Name+" in "+server.Label+": ", server.Warnings...)
	}
	for _, entry := range library.List(setup).Entries {
		add(&d.Warnings, entry.Label+": ", entry.Reason)
	}
	for _, hook := range hooked.Hooks {
		add(&d.Warnings, hook.Event+" hook in "+hook.Label+": ", append(hook.Warnings, hook.Skipped)...)
		if hook.Skipped == "" {
			add(&d.Notes, "", capability.Notice(capability.Hook(hook.Event)))
		}
	}
	if rules.Version != "" {
		add(&d.Notes, "", capability.Notice(capability.Allowlist))
	}
	return d
}
