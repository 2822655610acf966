package login

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"reins/agents"
	"reins/internal/secret"
	"reins/internal/transcript"
)

// Watch opens a session whose text is masked, and which starts afresh once its login or keys have changed.
// The supervisor masks a key that arrives whole; here are those that an agent prints in pieces.
func (a *Accounts) Watch(ctx context.Context, agent agents.Agent, launch agents.Launch) (agents.Session, error) {
	id := agent.Info().ID
	opened := a.credentials(id)
	w := &watched{
		secrets: a.Keys.secrets, emit: launch.Emit,
		note: func(err error) { a.noteRefusal(id, err) }, stale: func() bool { return a.credentials(id) != opened },
	}
	launch.Emit = w.pass
	var err error
	if w.Session, err = agent.Open(ctx, launch); err != nil {
		w.note(err)
		return nil, err
	}
	return w, nil
}

// credentials differs whenever a new process of the agent would get another login, key or setting from reins.env.
func (a *Accounts) credentials(id string) string {
	a.mu.Lock()
	changes := a.changes[id]
	a.mu.Unlock()
	return fmt.Sprint(changes, a.Keys.fileFor(id))
}

func (a *Accounts) noteRefusal(id string, err error) {
	if failure, ok := errors.AsType[*agents.Failure](err); ok && failure.Remedy == transcript.LogIn {
		// Only a check can tell a lapsed login from a bad key.
		known := a.known(id)
		known.At = time.Time{}
		a.remember(id, known)
		a.CredentialsChanged(id) // as they will have by the next try, perhaps in the user's own terminal
	}
}

type watched struct {
	agents.Session
	secrets *secret.Masker
	emit    func(agents.Event)
	note    func(error)
	stale   func() bool
	// configured spares a session that has only just opened, so that it never restarts twice in a row.
	configured, working atomic.Bool

	mu   sync.Mutex
	held agents.Chunk
}

func (w *watched) Configure(ctx context.Context, settings agents.Settings) error {
	if w.configured.Swap(true) && !w.working.Load() && w.stale() {
		return agents.ErrRestart
	}
	return w.Session.Configure(ctx, settings)
}

func (w *watched) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	w.working.Store(true)
	defer w.working.Store(false)
	outcome, err := w.Session.Prompt(ctx, prompt)
	w.note(err)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flush()
	return outcome, err
}

func (w *watched) pass(event agents.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case agents.Chunk:
		if e.ID != w.held.ID || e.Kind != w.held.Kind || e.Parent != w.held.Parent {
			w.flush()
		}
		text := w.held.Text + e.Text
		w.held = e
		if e.Text, w.held.Text = w.secrets.Split(text); e.Text == "" {
			return
		}
		event = e
	case agents.Shown:
		w.flush()
		safe, held := w.secrets.Split(e.Item.Output)
		if !e.Item.Status.Open() {
			safe += secret.Release(held)
		}
		e.Item.Output, e.Item.Text = safe, w.secrets.Mask(e.Item.Text)
		event = e
	case agents.Request, agents.OwnWorkEnded, agents.Exited:
		w.flush()
	}
	w.emit(event)
}

func (w *watched) flush() {
	if w.held.Text != "" {
		w.held.Text = secret.Release(w.held.Text)
		w.emit(w.held)
		w.held.Text = ""
	}
}
