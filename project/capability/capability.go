// Package capability is the one table of what works in which way of running
// Junie. The notices of the Project screen, reins doctor and the manual come from it.
package capability

import (
	"strings"

	"reins/internal/api"
)

// How far a feature is there. Unknown is for what no source says.
const (
	Supported   = "supported"
	Partial     = "partial"
	Unsupported = "unsupported"
	Unknown     = "unknown"
)

// The features that other packages ask about.
const (
	Allowlist  = "Action allowlist"
	Servers    = "MCP servers"
	OAuth      = "MCP sign-in (OAuth)"
	Skills     = "Skills"
	Extensions = "Installing extensions"
)

// Hook names the feature of running hooks at an event.
func Hook(event string) string { return event + " hook" }

// Table returns every row.
func Table() []api.JunieFeature {
	const (
		yes, part, no, unknown = Supported, Partial, Unsupported, Unknown

		november = "November 2026"
		hooks    = "junie-cli-hooks.html"
		mcp      = "junie-cli-mcp-configuration.html"
	)
	row := func(feature, terminal, oneShot, acp, ide, source, readAt, note string) api.JunieFeature {
		support := api.Support{Terminal: terminal, OneShot: oneShot, ACP: acp, IDE: ide}
		return api.JunieFeature{Feature: feature, Support: support, Source: source, ReadAt: readAt, Note: note}
	}
	const newOverACP = "Over ACP only in builds from November 2026."
	return []api.JunieFeature{
		row("Guidelines", yes, yes, yes, yes, "guidelines-and-memory.html", november, ""),
		row(Servers, yes, yes, yes, yes, mcp, november, "Variables in mcp.json are not expanded."),
		row(OAuth, yes, unknown, no, unknown, mcp, november,
			"Run junie in a terminal, type /mcp, pick the server and choose Authorize."),
		row(Allowlist, yes, no, yes, no, "action-allowlist-junie-cli.html; a recorded one-shot run", "build 3893.6",
			"A one-shot run approves every command itself, and the IDE keeps a list of its own."),
		row("Asking to trust a folder", yes, no, no, unknown, "What is stored on the user's disk", november,
			"Reins asks instead, before a folder's first tab."),
		row(Skills, yes, yes, yes, unknown, "agent-skills.html", november,
			"A skill that was switched off with /skills still shows as on. Where Junie stores that is unknown, so Reins leaves it be."),
		row("Custom agents", yes, yes, unknown, unknown, "junie-cli-subagents.html, parameters.html", november, ""),
		row("Custom commands", yes, unknown, unknown, unknown, "custom-slash-commands.html", november, ""),
		row(Extensions, yes, no, no, unknown, "junie-cli-extensions.html", november,
			"Junie itself installs only from /extensions in its terminal; Reins writes the same files."),
		row(Hook("SessionStart"), yes, yes, part, unknown, hooks, november, newOverACP),
		row(Hook("UserPromptSubmit"), yes, no, no, unknown, hooks, november, ""),
		row(Hook("PreToolUse"), yes, yes, part, unknown, hooks, november, newOverACP),
		row(Hook("PostToolUse"), part, part, no, unknown, hooks, november, "Only in builds from November 2026."),
		row(Hook("PermissionRequest"), yes, no, no, unknown, hooks, november, "Exit 0 with no decision approves the action."),
		row(Hook("Stop"), yes, yes, no, unknown, hooks, november, ""),
		row(Hook("StopFailure"), yes, yes, no, unknown, hooks, november, ""),
		row(Hook("SessionEnd"), yes, yes, part, unknown, hooks, november, newOverACP),
	}
}

// Find returns the row of a feature.
func Find(feature string) (api.JunieFeature, bool) {
	for _, row := range Table() {
		if row.Feature == feature {
			return row, true
		}
	}
	return api.JunieFeature{}, false
}

// Note returns what the table remarks on a feature.
func Note(feature string) string {
	row, _ := Find(feature)
	return row.Note
}

// Describe says in words where something works, leaving out what is unknown.
func Describe(support api.Support) string {
	places := []string{"in the terminal", "in one-shot runs", "over ACP", "in the IDE"}
	values := []string{support.Terminal, support.OneShot, support.ACP, support.IDE}
	var clauses []string
	for _, level := range [][2]string{{Supported, "works "}, {Partial, "works in some builds "}, {Unsupported, "does not work "}} {
		var where []string
		for i, value := range values {
			if value == level[0] {
				where = append(where, places[i])
			}
		}
		if where != nil {
			clauses = append(clauses, level[1]+strings.Join(where, ", "))
		}
	}
	return strings.Join(clauses, "; ")
}

// Notice says where a feature works, and what the table remarks on it.
func Notice(feature string) string {
	row, _ := Find(feature)
	return strings.TrimSpace(feature + ": " + Describe(row.Support) + ". " + row.Note)
}

// Markdown returns the table's rows as they appear in the manual, without the header.
func Markdown() string {
	var out strings.Builder
	for _, row := range Table() {
		cells := []string{row.Feature, row.Terminal, row.OneShot, row.ACP, row.IDE, row.Note, row.Source, row.ReadAt}
		out.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	return out.String()
}
