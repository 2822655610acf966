package tabs

import (
	"context"
	"strings"
	"time"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/transcript"
	"reins/tabs/handover"
)

const (
	// stopGrace is how long an agent has to obey Stop. Those that listen take under a second.
	stopGrace = 3 * time.Second
	// interjectionTimeout bounds the wait for an agent to take a message or a level in mid-turn.
	interjectionTimeout = 30 * time.Second
)

// Observer is told of each turn that an agent works on. The turn waits for it.
type Observer interface {
	// BeforeTurn returns words to put in front of the prompt, or nothing. It runs again if the message is sent again.
	BeforeTurn(ctx context.Context, tab api.Tab, message transcript.Item) string
	// AfterTurn runs before the tab goes idle, however the turn ended.
	AfterTurn(ctx context.Context, tab api.Tab, message transcript.Item)
}

func (d *driver) deliver() {
	d.enqueue(func(ctx context.Context) {
		outcome, err := d.runTurn(ctx)
		d.tab.update(func(m *machine) { m.turnEnded(outcome, err) })
	})
}

func (d *driver) runTurn(ctx context.Context) (agents.Outcome, error) {
	var delivery delivery
	for ready := false; !ready; {
		settings, err := d.connect(ctx, nil)
		if err != nil {
			return agents.Outcome{}, err
		}
		d.tab.update(func(m *machine) { delivery, ready = m.delivering(settings) })
	}
	// The session's id is on disk before the agent works, so that a crash cannot lose it.
	if err := d.tab.live.Flush(); err != nil {
		return agents.Outcome{}, err
	}
	defer d.atWork(ctx)()
	if delivery.compact {
		return d.prompt(ctx, agents.Prompt{Compact: true})
	}
	prompt, tab := d.promptOf(delivery.message), d.tab.snapshot().Tab
	var notes []string
	if delivery.handOver {
		past, err := handover.Write(d.tab.manager.conversationSoFar(ctx, tab.ID))
		if err != nil {
			return agents.Outcome{}, err
		}
		notes = append(notes, past)
	}
	for _, observer := range d.tab.manager.Observers {
		notes = append(notes, observer.BeforeTurn(ctx, tab, delivery.message))
		defer observer.AfterTurn(context.WithoutCancel(ctx), tab, delivery.message)
	}
	notes = append(notes, d.briefing(tab, delivery))
	if delivery.takesNotes {
		prompt.Preface, prompt.AfterStop = strings.TrimSpace(strings.Join(notes, "\n\n")), delivery.afterStop
	}
	return d.promptWithAfterwords(ctx, prompt)
}

func (d *driver) atWork(ctx context.Context) (ended func()) {
	if d.tab.manager.AtWork == nil {
		return func() {}
	}
	return d.tab.manager.AtWork(ctx, d.tab.snapshot().Tab)
}

func (d *driver) promptOf(message transcript.Item) agents.Prompt {
	prompt := agents.Prompt{Text: message.Text}
	for _, attachment := range message.Attachments {
		prompt.Files = append(prompt.Files, d.tab.manager.attachments.file(d.tab.id, attachment))
	}
	return prompt
}

// prompt runs the turn, passes on what the user adds to it, and forces a stop that the agent ignores.
func (d *driver) prompt(ctx context.Context, prompt agents.Prompt) (outcome agents.Outcome, err error) {
	if err := ctx.Err(); err != nil {
		return outcome, err
	}
	link, ended := d.link, make(chan struct{})
	go func() {
		defer close(ended)
		outcome, err = link.Prompt(ctx, prompt)
	}()
	defer context.AfterFunc(ctx, func() {
		select {
		case <-ended:
		case <-time.After(stopGrace):
			link.ended.Store(true)
			link.Close()
		}
	})()
	for {
		select {
		case <-ended:
			return outcome, err
		case <-d.nudged:
			for d.interject(ctx) {
			}
		}
	}
}

// interject tells the agent one thing, and reports whether there was one.
func (d *driver) interject(ctx context.Context) bool {
	var next interjection
	var found bool
	if d.tab.update(func(m *machine) { next, found = m.nextInterjection() }); !found {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, interjectionTimeout)
	defer cancel()
	if next.settings != nil {
		err := d.link.Configure(ctx, *next.settings)
		d.tab.update(func(m *machine) { m.reconfigured(*next.settings, err) })
	} else {
		taken, err := d.link.Steer(ctx, d.promptOf(next.message))
		d.tab.update(func(m *machine) { m.steered(next.message, taken, err) })
	}
	return true
}
