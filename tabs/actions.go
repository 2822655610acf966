package tabs

import (
	"context"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/transcript"
	"reins/internal/workspace"
)

// Send gives a tab a message. What is sure to fail is refused here, so that it stays with its sender.
func (m *Manager) Send(id string, message api.Message) (item transcript.Item, err error) {
	t, err := m.tab(id)
	if err != nil {
		return item, err
	}
	if known, found, err := t.live.Get(message.ID); found || err != nil {
		return known, err
	}
	rec := t.snapshot()
	if _, err := workspace.Folder(rec.Dir); err != nil {
		return item, err
	}
	if _, err := m.installed(rec.Agent); err != nil {
		return item, err
	}
	for i, attachment := range message.Attachments {
		if message.Attachments[i], err = m.attachments.find(id, attachment.ID); err != nil {
			return item, err
		}
	}
	t.update(func(m *machine) { item, err = m.send(message) })
	return item, err
}

func (m *Manager) installed(id string) (agents.Agent, error) {
	agent, err := m.catalog.Find(id)
	if err == nil {
		_, err = m.catalog.Locate(agent)
	}
	return agent, err
}

// Warm starts a tab's agent, so that it is ready when the message is.
func (m *Manager) Warm(id string) error { return m.whenIdle(id, nil) }

// Measure asks an idle tab's agent for the account's figures.
func (m *Manager) Measure(id string) error {
	return m.whenIdle(id, func(ctx context.Context, session agents.Session) { session.Measure(ctx) })
}

func (m *Manager) whenIdle(id string, then func(context.Context, agents.Session)) error {
	t, err := m.tab(id)
	if err != nil {
		return err
	}
	t.update(func(m *machine) {
		if m.turn == nil && !m.Closed {
			m.followRun()
			t.driver.warm(nil, then)
		}
	})
	return nil
}

// Answer replies to an approval, a plan or a question, in the name of a device, and returns it as answered.
func (m *Manager) Answer(id, item string, answer api.Answer, by string) (answered transcript.Item, err error) {
	err = m.on(id, func(m *machine) (err error) {
		if err = m.answer(item, answer, by); err == nil {
			answered, _, err = m.journal.Get(item)
		}
		return err
	})
	return answered, err
}

// EditQueued changes the text of a queued message.
func (m *Manager) EditQueued(id, item, text string) error {
	return m.on(id, func(m *machine) error { return m.editQueued(item, text) })
}

// RemoveQueued takes a queued message back.
func (m *Manager) RemoveQueued(id, item string) error {
	return m.on(id, func(m *machine) error { return m.removeQueued(item) })
}

// Retry sends a failed or interrupted message again.
func (m *Manager) Retry(id, item string) error {
	return m.on(id, func(m *machine) error { return m.retry(item) })
}

// Notice adds a line from Reins to a tab's transcript.
func (m *Manager) Notice(id, text string) error {
	return m.on(id, func(m *machine) error { m.notice(text); return nil })
}

// Stop ends the running turn and holds the queue.
func (m *Manager) Stop(id string) error {
	return m.on(id, func(m *machine) error { m.stop(nil); return nil })
}

// Resume lets a held queue run.
func (m *Manager) Resume(id string) error {
	return m.on(id, func(m *machine) error {
		if m.Closed {
			return errClosed
		}
		m.resumeQueue()
		return nil
	})
}

// Seen marks a tab as read.
func (m *Manager) Seen(id string) error {
	return m.on(id, func(m *machine) error { m.Unread = false; return nil })
}

// Close ends a tab's agent, with all that it started, and keeps the transcript.
func (m *Manager) Close(id string) error {
	t, err := m.tab(id)
	if err != nil {
		return err
	}
	var released <-chan struct{}
	t.update(func(m *machine) {
		m.close()
		released = t.driver.lastJob
	})
	<-released
	return t.live.Flush()
}

// Reopen brings a closed tab back.
func (m *Manager) Reopen(id string) error {
	return m.durably(id, func(m *machine) error {
		m.Closed = false
		m.touch()
		return nil
	})
}

func (m *Manager) durably(id string, step func(*machine) error) error {
	if err := m.on(id, step); err != nil {
		return err
	}
	return m.Flush(id)
}
