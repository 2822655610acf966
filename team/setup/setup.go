// Package setup writes, removes and checks the files by which a Junie outside the tabs joins its team.
// They hold no token and no absolute path, so they can be committed.
package setup

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/jsondoc"
	"reins/project/edit"
)

const (
	program, serverName = "reins", "reins"
	hooksFile           = ".junie/reins-hooks.json"
	// startWithHooks is the command that loads the project's hooks file, which Junie does not do by itself.
	startWithHooks = "junie --config-location " + hooksFile
)

func serversPath(setup *config.Setup) string {
	return filepath.Join(setup.Base(config.Project), "mcp", "mcp.json")
}

func hooksPath(setup *config.Setup) string { return filepath.Join(setup.Dir, hooksFile) }

// Init plans the set-up of a project. With user, the hooks also go in the user's own config.json.
func Init(setup *config.Setup, user bool) (*edit.Plan, error) {
	plan := edit.New(setup)
	err := errors.Join(addServer(setup, plan), addHooks(plan, hooksPath(setup)), addInstructions(setup, plan))
	if user {
		plan.Note("The hooks are in %s, so every Junie of yours runs them, in every project.", setup.Label(setup.ConfigPath(config.User)))
		return plan, errors.Join(err, addHooks(plan, setup.ConfigPath(config.User)))
	}
	if len(missingEvents(userConfig(setup))) > 0 {
		plan.Note("Junie does not load a project's hooks by itself. Start it with `%s`, or run `reins team init --user` to add them to your own config.json.", startWithHooks)
	}
	return plan, err
}

// Remove plans to undo Init. With user, the hooks also leave the user's own config.json.
func Remove(setup *config.Setup, user bool) (*edit.Plan, error) {
	plan := edit.New(setup)
	err := errors.Join(removeServer(setup, plan), removeHooks(plan, hooksPath(setup)), removeInstructions(setup, plan))
	if user {
		return plan, errors.Join(err, removeHooks(plan, setup.ConfigPath(config.User)))
	}
	if len(ourEvents(userConfig(setup))) > 0 {
		plan.Note("Your own config.json keeps the hooks, which other projects may use. `reins team remove --user` removes them too.")
	}
	return plan, err
}

func isOurServer(server config.Server) bool {
	return strings.TrimSuffix(filepath.Base(server.Command), ".exe") == program && slices.Equal(server.Args, []string{"mcp"})
}

func addServer(setup *config.Setup, plan *edit.Plan) error {
	doc, err := plan.JSON(serversPath(setup))
	if err != nil {
		return err
	}
	for _, key := range []string{config.ServersKey, config.ParkedKey} {
		for _, server := range config.ServersIn(doc.Get(key)) {
			switch {
			case server.Name != serverName:
			case !isOurServer(server):
				return server.Node.Errorf("another server is called %q; rename it, and run this again", serverName)
			case key == config.ParkedKey:
				plan.Note("The reins server is switched off. `reins project mcp enable reins` switches it on.")
				return nil
			default:
				return nil
			}
		}
	}
	return doc.Set(config.Definition{Command: program, Args: []string{"mcp"}}, config.ServersKey, serverName)
}

func removeServer(setup *config.Setup, plan *edit.Plan) error {
	doc, err := plan.JSON(serversPath(setup))
	if err != nil {
		return err
	}
	for _, key := range []string{config.ServersKey, config.ParkedKey} {
		if slices.ContainsFunc(config.ServersIn(doc.Get(key)), func(s config.Server) bool { return s.Name == serverName && isOurServer(s) }) {
			doc.Remove(key, serverName)
			doc.Prune(key)
		}
	}
	plan.DeleteIfEmptied(serversPath(setup))
	return nil
}

func isOurHook(command string) bool {
	return strings.Contains(command, program) && strings.Contains(command, config.TeamHookCommand)
}

// ourEvents lists the events at which the files run Reins's hook.
func ourEvents(docs ...*jsondoc.Doc) (events []string) {
	for _, doc := range docs {
		hooks, _ := config.HooksIn(doc) // the parts that cannot be read are not ours
		for _, hook := range hooks {
			if isOurHook(hook.Command) {
				events = append(events, hook.Event)
			}
		}
	}
	return events
}

func missingEvents(docs ...*jsondoc.Doc) []string {
	present := ourEvents(docs...)
	return slices.DeleteFunc(config.TeamEvents(), func(event string) bool { return slices.Contains(present, event) })
}

// userConfig returns the user's config.json, or an empty file if Junie would not load it.
func userConfig(setup *config.Setup) *jsondoc.Doc {
	if i := slices.IndexFunc(setup.Configs, func(file config.File) bool { return file.Scope == config.User }); i >= 0 {
		return setup.Configs[i].Doc
	}
	empty, _ := jsondoc.Parse("", nil) // no text always parses
	return empty
}

func addHooks(plan *edit.Plan, path string) error {
	doc, err := plan.JSON(path)
	if err != nil {
		return err
	}
	for _, event := range missingEvents(doc) {
		if err := doc.Append(config.TeamHook(program, event), "hooks", event); err != nil {
			return err
		}
	}
	return nil
}

func removeHooks(plan *edit.Plan, path string) error {
	doc, err := plan.JSON(path)
	if err != nil {
		return err
	}
	for _, event := range ourEvents(doc) {
		for g, group := range slices.Backward(doc.Get("hooks", event).Items()) {
			// The user may have put hooks of their own beside ours.
			for h, hook := range slices.Backward(group.Get("hooks").Items()) {
				at := []string{"hooks", event, strconv.Itoa(g), "hooks", strconv.Itoa(h)}
				if isOurHook(hook.Get("command").Text()) && doc.Remove(at...) && len(doc.Get(at[:4]...).Items()) == 0 {
					doc.Remove(at[:3]...)
				}
			}
		}
		doc.Prune("hooks", event)
	}
	plan.DeleteIfEmptied(path)
	return nil
}
