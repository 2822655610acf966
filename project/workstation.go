package project

import (
	"context"
	"path/filepath"

	"reins/agents"
	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/workspace"
	"reins/project/guidelines"
	"reins/project/market"
	"reins/project/servers"
)

// Agent is the id of the agent whose set-up this is.
const Agent = "junie"

// Workstation is what the set-up needs from the rest of Reins, with or without the running app.
type Workstation struct {
	DataDir  string
	Settings *settings.Settings
	// Env returns Junie's environment, without model keys.
	Env func() proc.Env
	// RequireTrust refuses a folder whose present contents the user has not trusted.
	RequireTrust func(dir string) error
	Supervisor   *proc.Supervisor
}

// Setup reads what Junie would load if Reins started it in dir.
func (w *Workstation) Setup(dir string) (*config.Setup, error) {
	dir, err := workspace.Folder(dir)
	if err != nil {
		return nil, err
	}
	env := w.Env()
	args, err := agents.UserArgs(w.Settings, Agent, env)
	return config.Load(dir, env, args), err
}

// Markets returns the marketplaces that the user has added.
func (w *Workstation) Markets() market.Store {
	return market.Store{Dir: filepath.Join(w.DataDir, "marketplaces")}
}

// TestServer starts an MCP server and lists its tools, in a trusted folder only.
func (w *Workstation) TestServer(ctx context.Context, setup *config.Setup, ref api.ServerRef) (api.ServerTest, error) {
	if err := w.RequireTrust(setup.Dir); err != nil {
		return api.ServerTest{}, err
	}
	return servers.Test(ctx, setup, w.Supervisor, ref)
}

func offerFact(dir string) string { return "importOffer/" + dir }

// Offered reports whether a tab has had the folder's offer to import.
func (w *Workstation) Offered(dir string) bool {
	return settings.Recall[string](w.Settings, offerFact(dir)) != ""
}

// ImportOffer returns other agents' instructions to offer in a tab. Only a folder's first Junie tab gets any.
func (w *Workstation) ImportOffer(tab api.Tab) ([]api.Place, error) {
	first := settings.Recall[string](w.Settings, offerFact(tab.Dir))
	if tab.Agent != Agent || first != "" && first != tab.ID {
		return []api.Place{}, nil
	}
	setup, err := w.Setup(tab.Dir)
	if err != nil {
		return nil, err
	}
	return append([]api.Place{}, guidelines.List(setup).Importable...), w.Settings.Remember(offerFact(tab.Dir), tab.ID)
}
