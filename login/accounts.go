package login

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/settings"
	"reins/internal/terminal"
)

// Config is what Accounts works with.
type Config struct {
	Catalog   *agents.Catalog
	Keys      *Keys
	Settings  *settings.Settings
	Terminals *terminal.Set
	// Dir is an empty folder to start agents in, where they find no project to load.
	Dir string
	// Changed is called when a Status would differ.
	Changed func()
}

// Accounts knows each agent's login, and runs at most one login flow for each.
type Accounts struct {
	Config
	life context.Context

	mu       sync.Mutex
	flows    map[string]*flow
	checking map[string]chan struct{}
	changes  map[string]int
}

// NewAccounts defines the settings of logins. Checks and flows end with life.
func NewAccounts(life context.Context, config Config) *Accounts {
	a := &Accounts{Config: config, life: life, flows: map[string]*flow{}, checking: map[string]chan struct{}{}, changes: map[string]int{}}
	a.Settings.DefineDuration(linkPatienceKey, defaultLinkPatience, "How long a login waits for its link before it opens a terminal")
	for _, agent := range a.Catalog.All() {
		if info := agent.Info(); len(access(agent).Overriding) > 0 {
			a.Settings.Define(settings.Definition{
				Key: keySetting(info.ID), Help: "Bill " + info.Name + "'s key even while it is logged in to a subscription",
				Default: "false", Choices: []string{"true", "false"},
				Changed: func(string) { a.CredentialsChanged(info.ID) },
			})
		}
	}
	return a
}

func keySetting(agent string) string { return "agentKey." + agent }

func access(agent agents.Agent) agents.Access {
	if authenticator, ok := agent.(agents.Authenticator); ok {
		return authenticator.Access()
	}
	return agents.Access{}
}

// CredentialsChanged has an agent's tabs pick up its present login and keys, at their next message.
func (a *Accounts) CredentialsChanged(agent string) {
	a.mu.Lock()
	a.changes[agent]++
	a.mu.Unlock()
	a.Changed()
}

// Status describes an agent's login from what is known, at once. keyName is the key that it would be given.
func (a *Accounts) Status(agent agents.Agent) (status api.AgentLogin, keyName string) {
	id, how := agent.Info().ID, access(agent)
	known := a.known(id)
	keys, err := a.ownKeys(id)
	status = api.AgentLogin{
		Account: known.LoggedIn, OwnProvider: known.OwnProvider, CanLogIn: how.Check != nil && !known.OwnProvider,
		Problem: known.Problem, Keys: keys,
	}
	if err = cmp.Or(err, a.Keys.keychainTrouble(keys)); err != nil {
		status.Problem = err.Error()
	}
	status.Contested = known.Subscribed && slices.ContainsFunc(keys, overrides(how))
	if given := a.given(id, how, keys); len(given) > 0 {
		keyName = given[0].Name
	}
	switch {
	case keyName != "" && (!known.Subscribed || slices.Contains(how.Overriding, keyName)):
		status.Text = "using " + keyName
	case known.OwnProvider:
		status.Text = "using your own provider"
	case known.LoggedIn && known.Label != "":
		status.Text = "logged in, " + known.Label
	case known.LoggedIn:
		status.Text = "logged in"
	case !known.At.IsZero() && known.Problem == "":
		status.Text = "not logged in"
	case status.CanLogIn:
		status.Text = "login not checked"
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	status.Checking = a.checking[id] != nil
	if f := a.flows[id]; f != nil {
		status.Flow = new(f.shown)
	}
	return status, keyName
}

func (a *Accounts) ownKeys(agent string) ([]api.KeyPlace, error) {
	keys, err := a.Keys.List()
	return slices.DeleteFunc(keys, func(key api.KeyPlace) bool { return key.Agent != agent }), err
}

func overrides(how agents.Access) func(api.KeyPlace) bool {
	return func(key api.KeyPlace) bool { return slices.Contains(how.Overriding, key.Name) }
}

// given leaves out the keys that would override a subscription, unless the user has said so.
func (a *Accounts) given(id string, how agents.Access, keys []api.KeyPlace) []api.KeyPlace {
	if a.known(id).Subscribed && a.Settings.Get(keySetting(id)) != "true" {
		return slices.DeleteFunc(slices.Clone(keys), overrides(how))
	}
	return keys
}

// HasKey reports whether any of an agent's keys is set.
func (a *Accounts) HasKey(agent string) bool {
	keys, _ := a.ownKeys(agent) // A fault in reins.env is reported by AddKeys.
	return len(keys) > 0
}

// AddKeys is an agents.Preparer that gives an agent its own keys.
func (a *Accounts) AddKeys(ctx context.Context, info agents.Info, launch *agents.Launch) error {
	agent, err := a.Catalog.Find(info.ID)
	if err != nil {
		return err
	}
	keys, err := a.ownKeys(info.ID)
	if err != nil {
		return err
	}
	how := access(agent)
	if slices.ContainsFunc(keys, overrides(how)) && a.Settings.Get(keySetting(info.ID)) != "true" {
		if err := a.check(ctx, agent, checkLife); err != nil {
			return err
		}
	}
	entries, err := a.Keys.values(a.given(info.ID, how, keys))
	if launch.Env = launch.Env.With(entries...); err != nil {
		a.Changed()
	}
	return err
}
