package tabs

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"

	"reins/agents"
	"reins/internal/transcript"
)

const asidePreface = "This is a side question. Answer it briefly from what you already know; do not plan, run commands or change anything."

// askAside answers in a throwaway fork, beside whatever the tab is doing.
func (d *driver) askAside(message, card transcript.Item, question string) {
	ctx, want := d.work, d.tab.machine.target()
	// Plan takes the edit tools away, and at Ask every command comes here to be refused.
	want.settings.Level, want.settings.Plan = agents.Ask, true
	d.tab.manager.jobs.Go(func() {
		reply, usage, err := d.runAside(ctx, want, question)
		if ctx.Err() != nil {
			err = errors.New("the side question was stopped")
		}
		d.tab.update(func(m *machine) { m.asideEnded(message, card, reply, usage, err) })
	})
}

func (d *driver) runAside(ctx context.Context, want target, question string) (string, transcript.Usage, error) {
	defer d.atWork(ctx)()
	var mu sync.Mutex
	var reply strings.Builder
	session, err := d.tab.manager.open(ctx, want, agents.Launch{Fork: true, Emit: func(event agents.Event) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case agents.Chunk:
			if event.Kind == transcript.Reply && reply.Len() < maxTextBytes {
				reply.WriteString(event.Text)
			}
		case agents.Request:
			if event.Item.Kind == transcript.Plan && reply.Len() == 0 {
				reply.WriteString(event.Item.Text)
			}
			event.Answer(agents.Answer{Choice: agents.Deny})
		case agents.Identified:
			if err := transcript.NoteSession(ctx, d.tab.manager.db, d.tab.id, event.SessionID); err != nil {
				slog.Warn("cannot note a side question's session", "cause", err)
			}
		}
	}})
	if err != nil {
		return "", transcript.Usage{}, err
	}
	defer session.Close()
	defer context.AfterFunc(ctx, session.Close)()
	if err := session.Configure(ctx, want.settings); err != nil {
		return "", transcript.Usage{}, err
	}
	outcome, err := session.Prompt(ctx, agents.Prompt{Preface: asidePreface, Text: question})
	mu.Lock()
	defer mu.Unlock()
	return reply.String(), outcome.Usage, err
}
