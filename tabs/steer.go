package tabs

import (
	"fmt"
	"slices"

	"reins/agents"
	"reins/internal/transcript"
)

// interjection is one thing to tell the agent in the middle of a turn: settings or a message.
type interjection struct {
	settings *agents.Settings
	message  transcript.Item
}

// nextInterjection returns what the running turn should be told next, if anything.
func (m *machine) nextInterjection() (interjection, bool) {
	t := m.turn
	if !t.steerable || t.stopping {
		return interjection{}, false
	}
	// The model and the effort change only between turns.
	wanted := t.applied
	if wanted.Level, wanted.Plan = m.Level, m.Plan; wanted != t.applied {
		return interjection{settings: &wanted}, true
	}
	i := slices.IndexFunc(m.queue, func(q queued) bool { return q.steer })
	if i < 0 || !m.offer.Steer || t.compacting {
		return interjection{}, false
	}
	m.endText()
	message := m.queue[i].item
	message.Status, message.Seq, message.Message = transcript.Running, 0, m.Turn
	message, err := m.journal.PutDurably(message)
	if err != nil {
		m.queue[i].steer = false
		return interjection{}, false
	}
	m.queue = slices.Delete(m.queue, i, i+1)
	return interjection{message: message}, true
}

// reconfigured takes the agent's answer to new settings. A turn never goes on at a wider level than the tab's.
func (m *machine) reconfigured(wanted agents.Settings, err error) {
	before := m.turn.applied
	m.turn.applied = wanted
	if err != nil && before.AllowsMore(wanted) {
		m.stop(fmt.Errorf("the turn was stopped, since the agent could not narrow its level while it worked: %w", err))
	}
}

// steered takes the agent's answer to a message sent into its turn.
func (m *machine) steered(message transcript.Item, taken bool, err error) {
	switch {
	case taken:
		m.turn.messages = append(m.turn.messages, message)
	case err != nil:
		// The agent may have it, so only the user may send it again.
		message.Status = transcript.Failed
		m.journal.Put(message)
		m.report(fmt.Errorf("the agent did not confirm that it got the message: %w", err), message.ID)
	default:
		message.Status = transcript.Pending
		m.queue = slices.Insert(m.queue, 0, queued{item: m.journal.Put(message)})
		m.Paused = m.Paused || m.turn.stopping
		// Later messages must not overtake it.
		for i := range m.queue {
			m.queue[i].steer = false
		}
	}
}
