package app

import (
	"context"
	"slices"

	"reins/agents"
	"reins/agents/claude"
	"reins/agents/codex"
	"reins/agents/copilot"
	"reins/agents/custom"
	"reins/agents/gemini"
	"reins/agents/junie"
	"reins/agents/opencode"
	"reins/internal/proc"
)

func (a *App) startAgents(context.Context) (err error) {
	// This ends what a crash left running, before Junie's saved brave mode is given back.
	if a.supervisor, err = proc.NewSupervisor(a.path("processes")); err != nil {
		return err
	}
	a.atClose(func() error { a.supervisor.Close(); return nil })
	a.fillCatalog(junie.New(a.Settings))
	return nil
}

func (a *App) fillCatalog(junie agents.Agent) {
	a.Catalog = agents.NewCatalog(a.Settings, a.supervisor)
	for _, agent := range profilesAround(junie) {
		a.Catalog.Add(agent)
	}
	a.Custom = custom.Restore(a.Catalog, a.Settings)
}

// profilesAround returns the built-in agents in menu order. Junie's is left to the caller, as making it has effects.
func profilesAround(junie ...agents.Agent) []agents.Agent {
	return slices.Concat([]agents.Agent{copilot.New()}, junie, []agents.Agent{claude.New(), codex.New(), opencode.New(), gemini.New()})
}
