package edit

import (
	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
)

// Place describes the file at path, which is in or at root.
func Place(setup *config.Setup, root config.Root, path string) api.Place {
	return api.Place{Path: path, Label: setup.Label(path), Scope: root.Scope, Origin: root.Origin}
}

// Scope checks the scope that an edit is for. Empty means the project.
func Scope(setup *config.Setup, scope string) (string, error) {
	switch scope {
	case "", config.Project:
		return setup.Scopes()[0], nil
	case config.User:
		return scope, nil
	}
	return "", fault.Invalid("%q is not a scope that can be written to; use project or user", scope)
}

// Messages returns the text of each error.
func Messages(problems []error) []string {
	var messages []string
	for _, problem := range problems {
		messages = append(messages, problem.Error())
	}
	return messages
}
