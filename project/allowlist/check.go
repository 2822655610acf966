package allowlist

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/shell"
	"reins/internal/workspace"
)

// Rejection returns an error if Junie would reject the file.
func Rejection(list api.Allowlist) error {
	if list.Rejected == nil {
		return nil
	}
	return fault.Invalid("Junie would reject the allowlist and overwrite it; correct it before Junie next starts:\n%s", strings.Join(list.Rejected, "\n"))
}

func groupOf(list api.Allowlist, name string) (api.AllowGroup, error) {
	var names []string
	for _, group := range list.Groups {
		if group.Name == cmp.Or(name, Executables) {
			return group, nil
		}
		names = append(names, group.Name)
	}
	return api.AllowGroup{}, fault.Invalid("%q is not a group; Junie has %s", name, strings.Join(names, ", "))
}

// Check says what Junie would do about a command, a path or a tool, and which rule decides.
func Check(setup *config.Setup, trial api.AllowlistTrial) (api.AllowVerdict, error) {
	list := Read(setup)
	if err := Rejection(list); err != nil {
		return api.AllowVerdict{}, err
	}
	group, err := groupOf(list, trial.Group)
	if err != nil {
		return api.AllowVerdict{}, err
	}
	subject := strings.TrimSpace(trial.Subject)
	if subject == "" {
		return api.AllowVerdict{}, fault.Invalid("there is nothing to try; give a command, a path or a tool")
	}
	if group.Name == Executables {
		return checkLine(list, group, subject), nil
	}
	forms := []string{subject}
	if group.Name != "mcpTools" {
		path := setup.Expand(setup.Dir, subject)
		forms = []string{filepath.ToSlash(path)}
		if relative, _ := workspace.Within(setup.Dir, path); relative != "" {
			forms = append(forms, relative)
		}
	}
	part, matched := firstMatch(group, subject, forms...)
	if !matched {
		part = fallback(list, group, subject)
	}
	return verdict([]api.AllowPart{part}), nil
}

func checkLine(list api.Allowlist, group api.AllowGroup, source string) api.AllowVerdict {
	line, err := shell.Parse(source)
	switch {
	case err != nil:
		return api.AllowVerdict{Action: Ask, Reason: "This is not valid shell, so its parts cannot be allowed: " + err.Error()}
	case line.MultiLine:
		return api.AllowVerdict{Action: Ask, Reason: "A multi-line command always asks."}
	case len(line.Commands) == 0:
		return verdict([]api.AllowPart{fallback(list, group, source)})
	}
	var parts []api.AllowPart
	for _, command := range line.Commands {
		part, matched := firstMatch(group, command.Source, command.Source)
		if !matched {
			part = unmatched(list, group, command, line.Redirects)
		}
		parts = append(parts, part)
	}
	return verdict(parts)
}

func firstMatch(group api.AllowGroup, subject string, forms ...string) (api.AllowPart, bool) {
	for i, rule := range group.Rules {
		for _, form := range forms {
			if !matches(rule, form) {
				continue
			}
			reason := fmt.Sprintf("Rule %d (%s) is the first to match.", i+1, Describe(rule))
			if group.Name == Executables && endsInsideWord(rule.Prefix, form) {
				reason += " The prefix ends inside a word, and Junie does not say whether that counts."
			}
			return api.AllowPart{Subject: subject, Action: rule.Action, Reason: reason, Rule: i + 1}, true
		}
	}
	return api.AllowPart{}, false
}

// unmatched decides a command that no rule matches. Junie names only three of its read-only commands.
func unmatched(list api.Allowlist, group api.AllowGroup, command shell.Command, writes bool) api.AllowPart {
	part := fallback(list, group, command.Source)
	if !list.AllowReadonlyCommands || writes || len(command.Args) == 0 {
		return part
	}
	if slices.Contains([]string{"ls", "cat", "grep"}, command.Args[0]) && strings.HasPrefix(command.Source, command.Args[0]) {
		part.Action, part.Reason = Allow, "No rule matches, and allowReadonlyCommands lets "+command.Args[0]+" run."
	} else if alone, _ := shell.Parse(command.Source); alone.ReadOnly && part.Action == Ask {
		part.Reason += " Junie may count it as read-only and run it; its list of those is not published."
	}
	return part
}

func fallback(list api.Allowlist, group api.AllowGroup, subject string) api.AllowPart {
	if group.Default != "" {
		return api.AllowPart{Subject: subject, Action: group.Default, Reason: "No rule matches, so the default of " + group.Name + " applies."}
	}
	return api.AllowPart{Subject: subject, Action: list.DefaultBehavior, Reason: "No rule matches, so defaultBehavior applies."}
}

func verdict(parts []api.AllowPart) api.AllowVerdict {
	if len(parts) == 1 {
		return api.AllowVerdict{Action: parts[0].Action, Reason: parts[0].Reason, Parts: parts}
	}
	for _, part := range parts {
		if part.Action == Ask {
			return api.AllowVerdict{Action: Ask, Reason: fmt.Sprintf("Every part must be allowed, and %q asks. %s", part.Subject, part.Reason), Parts: parts}
		}
	}
	return api.AllowVerdict{Action: Allow, Reason: "Every part is allowed.", Parts: parts}
}
