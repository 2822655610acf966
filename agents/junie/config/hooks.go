package config

import "reins/internal/jsondoc"

// HooksFile is where an extension keeps its hooks.
const HooksFile = "hooks/hooks.json"

// Hook is one command that Junie may run at an event.
type Hook struct {
	Event   string
	Matcher string
	Command string
	Node    jsondoc.Node
}

// HooksIn reads the "hooks" key of a config file or of an extension's hooks.json.
// It returns the hooks that it can read, and an error for each part that it cannot.
func HooksIn(doc *jsondoc.Doc) (hooks []Hook, problems []error) {
	all := doc.Get("hooks")
	if all.Exists() && !all.IsObject() {
		return nil, []error{all.Errorf(`"hooks" must be an object with a key for each event`)}
	}
	for event, groups := range all.Members() {
		if !groups.IsArray() {
			problems = append(problems, groups.Errorf("%s must be a list", event))
		}
		for _, group := range groups.Items() {
			if !group.Get("hooks").IsArray() {
				problems = append(problems, group.Errorf(`each entry of %s needs a "hooks" list`, event))
			}
			for _, node := range group.Get("hooks").Items() {
				if command := node.Get("command").Text(); command != "" {
					hooks = append(hooks, Hook{event, group.Get("matcher").Text(), command, node})
				} else {
					problems = append(problems, node.Errorf(`a %s hook needs a "command"`, event))
				}
			}
		}
	}
	return hooks, problems
}
