// Package custom is the ACP agents that the user adds.
package custom

import (
	"maps"
	"slices"
	"sync"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/fault"
	"reins/internal/settings"
)

const factName = "customAgents"

// Agents keeps the user's own agents in a catalog.
type Agents struct {
	catalog *agents.Catalog
	saved   *settings.Settings

	mu       sync.Mutex
	commands map[string][]string
}

// Restore puts the agents that were added earlier in the catalog.
func Restore(catalog *agents.Catalog, saved *settings.Settings) *Agents {
	a := &Agents{catalog: catalog, saved: saved, commands: map[string][]string{}}
	maps.Copy(a.commands, settings.Recall[map[string][]string](saved, factName))
	for _, id := range slices.Sorted(maps.Keys(a.commands)) {
		catalog.Add(profile(id, a.commands[id]))
	}
	return a
}

// Add adds an agent, or changes the command of one that was added before.
func (a *Agents) Add(id string, command []string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, err := a.catalog.Find(id); err == nil && a.commands[id] == nil {
		return fault.Conflict("%s is one of Reins's own agents; choose another id, or add flags with the setting agentArgs.%s", id, id)
	}
	agent := profile(id, command)
	if _, err := a.catalog.Locate(agent); err != nil {
		return fault.Invalid("cannot find the program %s; give its full path", command[0])
	}
	commands := maps.Clone(a.commands)
	commands[id] = command
	if err := a.saved.Remember(factName, commands); err != nil {
		return err
	}
	a.commands = commands
	a.catalog.Add(agent)
	return nil
}

func profile(id string, command []string) *acp.Profile {
	return &acp.Profile{
		About: agents.Info{ID: id, Name: id, EditsUnasked: []agents.Level{agents.Ask, agents.Auto, agents.Full}, Levels: agents.LevelLines{
			Ask:  "Whatever it asks permission for comes to you. Reins cannot make it ask.",
			Auto: "Of what it asks, Reins allows edits and read-only commands inside the project.",
			Full: "Reins allows whatever it asks.",
		}},
		Program: command[0], Args: command[1:],
		// Which files it reads is unknown; this is the one that most agents share.
		Project: []agents.ProjectFile{{Glob: ".mcp.json", Keys: []string{"mcpServers"}}},
	}
}
