package allowlist

import (
	"cmp"
	"slices"
	"strconv"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/jsondoc"
	"reins/project/edit"
)

// Edit plans one change. It refuses a result that Junie would reject, so the only
// edit of such a file that passes is one that mends it.
func Edit(setup *config.Setup, change api.AllowlistEdit) (*edit.Plan, error) {
	plan, path := edit.New(setup), pathOf(setup)
	doc, err := plan.JSON(path)
	if err != nil {
		return nil, err
	}
	if change.Version != "" {
		if err := plan.Expect(path, change.Version); err != nil {
			return nil, err
		}
	}
	before := decode(doc)
	group, err := groupOf(before, change.Group)
	if err != nil {
		return nil, err
	}
	switch change.Action {
	case "default":
		err = setDefault(doc, change)
	case "readonly":
		if change.Value != "true" && change.Value != "false" {
			return nil, fault.Invalid("allowReadonlyCommands is true or false, not %q", change.Value)
		}
		err = doc.Set(change.Value == "true", "allowReadonlyCommands")
	default:
		err = editRule(doc, group, change)
	}
	after := decode(doc)
	if err == nil && after.Rejected != nil && len(after.Rejected) >= len(before.Rejected) {
		err = Rejection(after)
	}
	if err != nil {
		return nil, err
	}
	if change.Action == "default" && change.Value == Allow {
		plan.Warn("Junie will no longer ask about what no rule matches, in every project and at the level Ask too.")
	}
	if after.Rejected != nil {
		plan.Note("Junie would still reject the file: %s", after.Rejected[0])
	}
	noteShadow(plan, after, change)
	return plan, nil
}

func checkAction(action string) error {
	if action != Allow && action != Ask {
		return fault.Invalid(`%q is not an action: Junie has only "allow" and "ask"`, action)
	}
	return nil
}

func setDefault(doc *jsondoc.Doc, change api.AllowlistEdit) error {
	path := []string{"defaultBehavior"}
	if change.Group != "" {
		path = []string{"rules", change.Group, "default"}
	}
	if change.Value == "" {
		doc.Remove(path...)
		return nil
	}
	if err := cmp.Or(checkAction(change.Value), doc.Set(change.Value, path...)); err != nil {
		return err
	}
	if change.Group != "" && !doc.Get("rules", change.Group, "rules").Exists() {
		return doc.Set([]api.AllowRule{}, "rules", change.Group, "rules") // a group needs its list
	}
	return nil
}

func editRule(doc *jsondoc.Doc, group api.AllowGroup, change api.AllowlistEdit) error {
	rules := []string{"rules", group.Name, "rules"}
	if change.Action == "add" || change.Action == "change" {
		if err := cmp.Or(checkMatcher(change.Rule), checkAction(change.Rule.Action)); err != nil {
			return err
		}
	}
	if change.Action == "add" {
		if err := doc.Append(change.Rule, rules...); err != nil {
			return err
		}
		last := len(group.Rules) + 1
		return move(doc, rules, last, cmp.Or(change.To, last))
	}
	rule := append(slices.Clip(rules), strconv.Itoa(change.Number-1))
	if change.Number < 1 || change.Number > len(group.Rules) {
		return fault.NotFound("%s has no rule %d; it has %d", group.Name, change.Number, len(group.Rules))
	}
	switch change.Action {
	case "change":
		for _, field := range [][2]string{{"prefix", change.Rule.Prefix}, {"pattern", change.Rule.Pattern}, {"action", change.Rule.Action}} {
			if key := append(slices.Clip(rule), field[0]); field[1] == "" {
				doc.Remove(key...)
			} else if err := doc.Set(field[1], key...); err != nil {
				return err
			}
		}
		return nil
	case "move":
		return move(doc, rules, change.Number, change.To)
	case "remove":
		doc.Remove(rule...)
		return nil
	}
	return fault.Invalid("%q is not an edit; use default, readonly, add, change, move or remove", change.Action)
}

func move(doc *jsondoc.Doc, rules []string, from, to int) error {
	if !doc.Move(from-1, to-1, rules...) {
		return fault.Invalid("a rule cannot become number %d; choose from 1 to %d", to, len(doc.Get(rules...).Items()))
	}
	return nil
}

// noteShadow points out a new prefix that an earlier one makes pointless.
func noteShadow(plan *edit.Plan, list api.Allowlist, change api.AllowlistEdit) {
	group, _ := groupOf(list, change.Group)
	if change.Action != "add" || change.Rule.Prefix == "" {
		return
	}
	for i, earlier := range group.Rules[:cmp.Or(change.To, len(group.Rules))-1] {
		if earlier.Prefix != "" && matches(earlier, change.Rule.Prefix) {
			plan.Note("Rule %d (%s) matches first, so the new rule decides nothing until it is moved above that.", i+1, Describe(earlier))
			return
		}
	}
}
