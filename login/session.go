package login

import (
	"context"
	"errors"
	"sync"
	"time"

	"reins/agents"
	"reins/internal/secret"
	"reins/internal/transcript"
)

// telling is the length from which the start of a key is hidden even if the rest never comes.
const telling = 16

// Watch opens a session whose text is masked, and whose refusals for want of a login show on the card.
// The supervisor masks a key that arrives whole; here are those that an agent prints in pieces.
func (a *Accounts) Watch(ctx context.Context, agent agents.Agent, launch agents.Launch) (agents.Session, error) {
	w := &watched{secrets: a.Keys.secrets, emit: launch.Emit, note: func(err error) { a.noteRefusal(agent, err) }}
	launch.Emit = w.pass
	var err error
	if w.Session, err = agent.Open(ctx, launch); err != nil {
		w.note(err)
		return nil, err
	}
	return w, nil
}

func (a *Accounts) noteRefusal(agent agents.Agent, err error) {
	failure, ok := errors.AsType[*agents.Failure](err)
	if id := agent.Info().ID; ok && failure.Remedy == transcript.LogIn {
		// Only a check can tell a lapsed login from a bad key.
		known := a.known(id)
		known.At = time.Time{}
		a.remember(id, known)
		a.Changed()
	}
}

type watched struct {
	agents.Session
	secrets *secret.Masker
	emit    func(agents.Event)
	note    func(error)

	mu   sync.Mutex
	held agents.Chunk
}

func (w *watched) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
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
			safe += release(held)
		}
		e.Item.Output, e.Item.Text = safe, w.secrets.Mask(e.Item.Text)
		event = e
	case agents.Request, agents.Exited:
		w.flush()
	}
	w.emit(event)
}

func (w *watched) flush() {
	if w.held.Text != "" {
		w.held.Text = release(w.held.Text)
		w.emit(w.held)
		w.held.Text = ""
	}
}

func release(held string) string {
	if len(held) >= telling {
		return secret.Masked
	}
	return held
}
