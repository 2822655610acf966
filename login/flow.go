package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/proc"
)

const (
	// defaultLimit is as long as a device code lasts.
	defaultLimit = 15 * time.Minute
	// The wait for a link allows for a slow start of the agent.
	linkPatienceKey, defaultLinkPatience = "loginLinkTimeout", "30s"
	// pastePatience is the wait for the agent's verdict on what was pasted.
	pastePatience = 45 * time.Second
)

var errNoLink = errors.New("no link appeared")

// flow is one login or logout. Accounts.mu guards shown and stdin.
type flow struct {
	agents.Procedure
	agent  agents.Agent
	cancel context.CancelFunc
	done   chan struct{}

	shown api.LoginFlow
	stdin io.Writer
}

// Start begins to log in, or out. A flow of that kind which is already under way carries on.
func (a *Accounts) Start(agent agents.Agent, out bool) error {
	info, how := agent.Info(), access(agent)
	if how.Check == nil {
		return fault.Invalid("Reins knows no login for %s; log in with its own command", info.Name)
	}
	launch, err := a.launch(agent)
	if err != nil {
		return err
	}
	f := &flow{Procedure: how.LogIn, agent: agent, done: make(chan struct{}), shown: api.LoginFlow{State: api.LoginStarting, Out: out}}
	if out {
		f.Procedure = how.LogOut
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if running := a.flows[info.ID]; running != nil && running.shown.State != api.LoginFailed {
		if running.shown.Out != out {
			return fault.Conflict("a login or logout of %s is under way; finish or cancel it first", info.Name)
		}
		return nil
	}
	var ctx context.Context
	ctx, f.cancel = context.WithCancel(a.life)
	a.flows[info.ID] = f
	go a.run(ctx, f, launch)
	return nil
}

// Cancel ends an agent's flow, or dismisses one that failed.
func (a *Accounts) Cancel(agent string) {
	a.mu.Lock()
	f := a.flows[agent]
	a.mu.Unlock()
	if f != nil {
		f.cancel()
		<-f.done
		a.end(f, nil)
	}
}

func (a *Accounts) run(ctx context.Context, f *flow, launch agents.Launch) {
	defer close(f.done)
	defer f.cancel()
	a.Changed()
	err := errNoLink
	if f.Run != nil || f.Command != nil {
		err = a.runWithLink(ctx, f, launch)
	}
	byHand := errors.Is(err, errNoLink) && f.Hint != ""
	if byHand {
		err = a.runInTerminal(ctx, f, launch)
	}
	id := f.agent.Info().ID
	if byHand || err == nil {
		if f.Changed != nil {
			f.Changed()
		}
		a.CredentialsChanged(id)
	}
	switch {
	case ctx.Err() != nil && byHand: // Closing the terminal is how many will finish.
		go func() { _ = a.Check(a.life, f.agent, true) }()
	case err == nil:
		a.show(f, api.LoginFlow{State: api.LoginStarting})
		if err = a.Check(ctx, f.agent, true); err == nil && !f.shown.Out && !a.known(id).LoggedIn && !a.known(id).OwnProvider {
			err = errors.New(cmp.Or(a.known(id).Problem, "it ended, but "+f.agent.Info().Name+" is still not logged in"))
		}
	}
	if ctx.Err() != nil {
		err = nil
	}
	a.end(f, err)
}

func (a *Accounts) end(f *flow, err error) {
	if err != nil {
		a.show(f, api.LoginFlow{State: api.LoginFailed, Text: err.Error()})
		return
	}
	a.mu.Lock()
	if id := f.agent.Info().ID; a.flows[id] == f {
		delete(a.flows, id)
	}
	a.mu.Unlock()
	a.Changed()
}

func (a *Accounts) show(f *flow, shown api.LoginFlow) {
	a.mu.Lock()
	shown.Out = f.shown.Out
	f.shown = shown
	a.mu.Unlock()
	a.Changed()
}

func (a *Accounts) runWithLink(ctx context.Context, f *flow, launch agents.Launch) error {
	limit := cmp.Or(f.Limit, defaultLimit)
	expires := time.Now().Add(limit)
	ctx, expire := context.WithDeadlineCause(ctx, expires, fmt.Errorf("the login was not finished within %.0f minutes", limit.Minutes()))
	defer expire()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	patience := time.AfterFunc(a.Settings.Duration(linkPatienceKey), func() {
		if f.Link != "" && f.Hint != "" {
			giveUp(errNoLink)
		}
	})
	defer patience.Stop()
	finder := linkFinder{prefix: f.Link, paste: f.Paste, found: func(link, code string) {
		patience.Stop()
		a.show(f, api.LoginFlow{State: api.LoginLink, Link: link, Code: code, Paste: f.Paste, ExpiresAt: expires.UnixMilli()})
	}}
	defer finder.stop()
	var err error
	if f.Run != nil {
		err = f.Run(ctx, launch, finder.read)
	} else {
		err = a.runCommand(ctx, f, launch, finder.read)
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (a *Accounts) runCommand(ctx context.Context, f *flow, launch agents.Launch, say func(string)) error {
	// The user opens the link on the screen they are at. A browser opened here would also end with the login.
	command := proc.Command{Path: launch.Path, Args: f.Command, Dir: launch.Dir, Env: launch.Env.With("BROWSER=true")}
	command.Stdin = func(stdin io.Writer) {
		a.mu.Lock()
		defer a.mu.Unlock()
		f.stdin = stdin
	}
	_, err := launch.Supervisor.Run(ctx, command, say)
	return err
}

func (a *Accounts) runInTerminal(ctx context.Context, f *flow, launch agents.Launch) error {
	owner := "login/" + f.agent.Info().ID
	env := launch.Env.With("BROWSER=true", "NO_BROWSER=true")
	t, err := a.Terminals.Open(owner, proc.Command{Path: launch.Path, Args: f.Terminal, Dir: launch.Dir, Env: env})
	if err != nil {
		return err
	}
	defer a.Terminals.Close(owner)
	a.show(f, api.LoginFlow{State: api.LoginTerminal, Terminal: t.ID, Text: f.Hint})
	select {
	case <-t.Done():
	case <-ctx.Done():
	}
	return nil
}

// Paste hands over what the user brought back from the login page, and returns once the agent has judged it.
func (a *Accounts) Paste(ctx context.Context, agent, text string) error {
	a.mu.Lock()
	f := a.flows[agent]
	if f == nil || f.shown.State != api.LoginLink {
		a.mu.Unlock()
		return fault.Conflict("no login is waiting for that; start the login again")
	}
	link, stdin := f.shown.Link, f.stdin
	a.mu.Unlock()
	if err := hand(ctx, f.Paste, link, stdin, text); err != nil {
		return err
	}
	select {
	case <-f.done:
	case <-time.After(pastePatience):
		return fault.Invalid("%s did not accept that; copy all of it and try again", f.agent.Info().Name)
	case <-ctx.Done():
		return ctx.Err()
	}
	if f.shown.State == api.LoginFailed {
		return fault.Conflict("%s", f.shown.Text)
	}
	return nil
}

func hand(ctx context.Context, paste agents.Paste, link string, stdin io.Writer, text string) error {
	code := strings.Join(strings.Fields(text), "")
	switch {
	case paste == agents.PasteAddress:
		address, err := callbackAddress(link, text)
		if err != nil {
			return err
		}
		return deliver(ctx, address)
	case paste != agents.PasteCode:
		return fault.Invalid("this login takes nothing pasted; enter its code on the page that the link opens")
	case code == "" || stdin == nil:
		return fault.Invalid("that is empty; paste the code that the login page shows")
	}
	_, err := io.WriteString(stdin, code+"\n")
	return err
}
