package app

import (
	"context"
	"path/filepath"
	"slices"

	"reins/agents"
	"reins/app/awake"
	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/terminal"
	"reins/login"
	"reins/updater"
)

// startCard starts what stands behind the Agents card: keys, logins and installs, and the terminals they share with tabs.
func (a *App) startCard(ctx context.Context) error {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	a.makeCard(life)
	keeper := awake.New(a.Settings, a.supervisor)
	a.background(ctx, func(ctx context.Context) { keeper.Run(ctx, func() bool { return a.busy("") }, a.Tabs.Changed) })
	a.background(ctx, a.closeTerminalsWithTabs)
	a.background(ctx, func(context.Context) { a.Updater.Run() })
	a.atClose(func() error { end(); return nil })
	return nil
}

// makeCard makes those parts, and starts nothing. Their work ends with life.
func (a *App) makeCard(life context.Context) {
	changed := func() { a.Topics.Touch(api.AgentsTopic) }
	recipes := a.recipes()

	a.Terminals = terminal.NewSet(a.supervisor)
	a.Keys = login.NewKeys(a.options.DataDir, a.agentInfos, proc.LoginEnv, a.Settings, &a.supervisor.Secrets)
	a.Env = func() proc.Env {
		env, _ := a.Keys.Env() // A fault in reins.env shows on the card, and stops a launch when keys are added.
		return updater.WithInstalled(env, recipes)
	}
	a.Accounts = login.NewAccounts(life, login.Config{
		Catalog: a.Catalog, Keys: a.Keys, Settings: a.Settings, Terminals: a.Terminals,
		Dir: a.path("empty"), Changed: changed,
	})
	a.Updater = updater.New(life, updater.Config{
		Agents: a.Catalog.All, Recipes: recipes, Env: a.Env, Supervisor: a.supervisor, Settings: a.Settings,
		Busy: a.busy, Release: a.Tabs.Release, Changed: changed,
	})
	a.Catalog.Env = func(agents.Info) proc.Env { return a.Env() }
	a.Catalog.Gate, a.Catalog.HasKey, a.Catalog.Opener = a.Updater.Wait, a.Accounts.HasKey, a.Accounts.Watch
	a.Catalog.Preparers = append(a.Catalog.Preparers, a.Accounts.AddKeys)
}

func (a *App) agentInfos() (infos []agents.Info) {
	for _, agent := range a.Catalog.All() {
		infos = append(infos, agent.Info())
	}
	return infos
}

func (a *App) recipes() map[string]updater.Recipe {
	recipes := map[string]updater.Recipe{"junie": updater.Junie{}}
	for _, info := range a.agentInfos() {
		if info.Package != "" {
			recipes[info.ID] = updater.NPM{Package: info.Package, Program: info.Program, Dir: filepath.Join(a.path("agents"), info.ID)}
		}
	}
	return recipes
}

// busy reports whether a tab of that agent, or of any if it is empty, works or waits.
func (a *App) busy(agent string) bool {
	return slices.ContainsFunc(a.Tabs.List(false), func(tab api.Tab) bool {
		return tab.State != api.Idle && (agent == "" || tab.Agent == agent)
	})
}

func (a *App) closeTerminalsWithTabs(ctx context.Context) {
	for rev := int64(0); ctx.Err() == nil; {
		changed := a.Tabs.Changed()
		var tabs []api.Tab
		tabs, rev = a.Tabs.Since(rev)
		for _, tab := range tabs {
			if tab.Closed {
				a.Terminals.Close(tab.ID)
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
