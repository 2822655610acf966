// Package servers lists, edits and tests the MCP servers that Junie starts.
package servers

import (
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/project/capability"
	"reins/project/edit"
	"reins/project/secret"
)

// Junie ignores a timeout outside these bounds, in milliseconds.
const (
	minTimeout     = 1000
	maxTimeout     = 3_600_000
	defaultTimeout = 60_000
)

// List returns the servers of every scope, with their secrets masked.
func List(setup *config.Setup) api.ServerList {
	all, problems := setup.Servers()
	list := api.ServerList{
		Servers:  []api.SetupServer{},
		Problems: slices.Concat(setup.Problems, edit.Messages(problems)),
		Notices:  []string{"A server that was switched off with /mcp in Junie's terminal still shows as on. Where Junie stores that is unknown."},
	}
	remote := false
	for _, server := range all {
		shown := api.SetupServer{
			Place: edit.Place(setup, server.Root, server.File), ServerDefinition: masked(server),
			Name: server.Name, Enabled: enabled(server), Warnings: warnings(server),
		}
		shown.Runs = config.Definition{Command: shown.Command, Args: shown.Args, URL: shown.URL}.Line()
		for _, other := range all {
			if other.Node != server.Node && other.Name == server.Name && enabled(server) && enabled(other) {
				shown.Duplicate = true
				shown.Warnings = append(shown.Warnings, setup.Label(other.File)+" has a server of this name too, and Junie does not say which it takes.")
			}
		}
		list.Servers, remote = append(list.Servers, shown), remote || server.URL != ""
	}
	if remote {
		list.Notices = append(list.Notices, "For a server that needs OAuth: "+capability.Note(capability.OAuth))
	}
	return list
}

// Definition returns one server's definition as List shows it.
func Definition(setup *config.Setup, ref api.ServerRef) (api.ServerDefinition, error) {
	server, err := find(setup, ref)
	return masked(server), err
}

func enabled(server config.Server) bool { return !server.Parked && server.Root.Off == "" }

func masked(server config.Server) api.ServerDefinition {
	values := func(all map[string]string) map[string]string {
		shown := map[string]string{}
		for name, value := range all {
			shown[name] = secret.Value(value)
		}
		return shown
	}
	return api.ServerDefinition{
		Command: secret.Text(server.Command), Args: secret.Args(server.Args), Env: values(server.Env),
		URL: secret.Text(server.URL), Headers: values(server.Headers), Timeout: timeout(server),
	}
}

// timeout returns the server's timeout, or 0 if it has none that Junie obeys.
func timeout(server config.Server) int {
	var ms int
	if server.Node.Get("timeout").Decode(&ms) != nil || ms < minTimeout || ms > maxTimeout {
		return 0
	}
	return ms
}

// Secrets returns the values in a definition that look like keys or passwords.
func Secrets(definition config.Definition) []string {
	var found []string
	words := append([]string{definition.URL, definition.Command}, definition.Args...)
	for i, word := range secret.Args(words) {
		if word != words[i] {
			found = append(found, words[i])
		}
	}
	for _, values := range []map[string]string{definition.Env, definition.Headers} {
		for name, value := range values {
			if secret.Is(name, value) {
				found = append(found, value)
			}
		}
	}
	return found
}

func warnings(server config.Server) []string {
	var all []string
	if server.Err != nil {
		all = append(all, server.Err.Error())
	}
	if server.Command != strings.TrimSpace(server.Command) {
		all = append(all, "Its command begins or ends with a space, so no program of that name will be found.")
	}
	if server.Root.Off != "" {
		all = append(all, "Junie does not read this file: "+server.Root.Off)
	}
	if disabled, _ := server.Node.Get("disabled").Bool(); disabled && !server.Parked {
		all = append(all, `Junie ignores "disabled": true and starts this server. Disable it here instead.`)
	}
	if server.Node.Get("timeout").Exists() && timeout(server) == 0 {
		all = append(all, "Junie ignores this timeout: it must be milliseconds, from 1000 to 3600000.")
	}
	if strings.Contains(string(server.Node.Raw()), "${") {
		all = append(all, capability.Note(capability.Servers))
	}
	if server.Root.Scope == config.Project && Secrets(server.Definition) != nil {
		all = append(all, "This holds what looks like a secret, in a file that is usually committed.")
	}
	return all
}

func find(setup *config.Setup, ref api.ServerRef) (config.Server, error) {
	all, problems := setup.Servers()
	all = slices.DeleteFunc(all, func(server config.Server) bool {
		return server.Name != ref.Name || !slices.Contains([]string{"", server.Root.Scope, server.File, setup.Label(server.File)}, ref.Where)
	})
	switch {
	case len(all) == 0 && problems != nil:
		return config.Server{}, problems[0]
	case len(all) == 0:
		return config.Server{}, fault.NotFound("no MCP server is called %q here; list them to see the names", ref.Name)
	case all[0].File != all[len(all)-1].File:
		return config.Server{}, fault.Conflict("%q is in both %s and %s; say which, by its scope or file",
			ref.Name, setup.Label(all[0].File), setup.Label(all[len(all)-1].File))
	}
	return all[0], nil
}
