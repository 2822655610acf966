package login

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"time"

	"reins/agents"
	"reins/internal/settings"
)

const (
	// A check starts the agent, and leaves Junie an empty session folder, so its answer is kept.
	checkLife = time.Hour
	// Someone who was logged out may be logging in by other means right now.
	loggedOutCheckLife = time.Minute
)

// checked is an account as it was last seen, remembered between runs.
type checked struct {
	agents.Account
	At      time.Time
	Problem string
}

// Check reads an agent's login again if forced, or if what is known is old. It fails only if ctx ends first.
func (a *Accounts) Check(ctx context.Context, agent agents.Agent, force bool) error {
	// Reading the keys shows whether the keychain is locked. Unasked, that could raise a prompt on an empty desk.
	if keys, _ := a.ownKeys(agent.Info().ID); force || a.Keys.keychainTrouble(keys) != nil {
		_, _ = a.Keys.values(keys) // Status tells.
		a.Changed()
	}
	switch {
	case force:
		a.mu.Lock()
		older := a.checking[agent.Info().ID]
		a.mu.Unlock()
		if older != nil { // It may have begun before the change that the caller wants seen.
			<-older
		}
		return a.check(ctx, agent, 0)
	case a.known(agent.Info().ID).LoggedIn:
		return a.check(ctx, agent, checkLife)
	}
	return a.check(ctx, agent, loggedOutCheckLife)
}

func (a *Accounts) check(ctx context.Context, agent agents.Agent, maxAge time.Duration) error {
	id := agent.Info().ID
	if access(agent).Check == nil || time.Since(a.known(id).At).Abs() < maxAge {
		return nil
	}
	a.mu.Lock()
	done := a.checking[id]
	if done == nil {
		done = make(chan struct{})
		a.checking[id] = done
		go func() {
			a.ask(agent)
			a.mu.Lock()
			delete(a.checking, id)
			a.mu.Unlock()
			close(done)
			a.Changed()
		}()
	}
	a.mu.Unlock()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *Accounts) ask(agent agents.Agent) {
	id := agent.Info().ID
	launch, err := a.launch(agent)
	if err != nil || a.life.Err() != nil {
		return // It is not installed, which its row says, or Reins is quitting.
	}
	a.Changed()
	ctx, cancel := a.Catalog.WithStartTimeout(a.life)
	defer cancel()
	account, err := access(agent).Check(ctx, launch)
	if err == nil {
		a.remember(id, checked{Account: account, At: time.Now()})
	} else if a.life.Err() == nil { // What was known stands, so that a hiccup never lets a key override a subscription.
		a.remember(id, checked{a.known(id).Account, time.Now(), "could not check the login: " + cmp.Or(context.Cause(ctx), err).Error()})
	}
}

// launch starts an agent outside any project, with none of its keys.
func (a *Accounts) launch(agent agents.Agent) (launch agents.Launch, err error) {
	if err := os.MkdirAll(a.Dir, 0o700); err != nil {
		return launch, err
	}
	return a.Catalog.Bare(agent, agents.Launch{Dir: a.Dir})
}

func (a *Accounts) known(id string) checked {
	return settings.Recall[checked](a.Settings, "account."+id)
}

func (a *Accounts) remember(id string, account checked) {
	if err := a.Settings.Remember("account."+id, account); err != nil {
		slog.Warn("cannot save an agent's login state", "agent", id, "cause", err)
	}
}
