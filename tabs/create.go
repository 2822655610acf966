package tabs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync/atomic"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/store"
	"reins/internal/transcript"
)

// Create opens a tab.
func (m *Manager) Create(ctx context.Context, request api.NewTab) (api.Tab, error) {
	rec, err := m.draft(request)
	if err != nil {
		return api.Tab{}, err
	}
	if request.Model != nil || request.Effort != nil {
		if err := m.tryModel(ctx, &rec); err != nil {
			return api.Tab{}, err
		}
	}
	return m.add(ctx, rec, nil)
}

// Continue opens a tab on a copy of a stored conversation, which the agent gets with the first message.
func (m *Manager) Continue(ctx context.Context, request api.NewTab, conversation string) (api.Tab, error) {
	rec, err := m.draft(request)
	if err != nil {
		return api.Tab{}, err
	}
	rec.Behind = true
	if err := m.attachments.share(conversation, rec.ID); err != nil {
		return api.Tab{}, err
	}
	return m.add(ctx, rec, func(tx *sql.Tx) error { return transcript.Copy(ctx, tx, conversation, rec.ID) })
}

// Fork opens a tab on a copy of another tab's session and transcript.
func (m *Manager) Fork(ctx context.Context, id string) (api.Tab, error) {
	var rec record
	var from target
	if err := m.durably(id, func(m *machine) error {
		rec, from = m.record, m.target()
		switch {
		case m.atWork():
			return fault.Conflict("a tab can be forked only between turns")
		case m.SessionID == "":
			return fault.Conflict("there is no session to fork yet; send a message first")
		case !m.offer.Fork:
			return fault.Conflict("forking is off here: %s", cmp.Or(m.offer.Reason, "this agent cannot fork its session"))
		}
		return nil
	}); err != nil {
		return api.Tab{}, err
	}
	fork := newRecord(api.Tab{Title: rec.Title + " (fork)", Agent: rec.Agent, Dir: rec.Dir, Settings: rec.Settings, Run: rec.Run, Context: rec.Context})
	fork.Named, fork.CompactAt, fork.Behind = true, rec.CompactAt, rec.Behind
	var err error
	if fork.SessionID, err = m.forkSession(ctx, from); err != nil {
		return api.Tab{}, err
	}
	if err := m.attachments.share(id, fork.ID); err != nil {
		return api.Tab{}, err
	}
	return m.add(ctx, fork, func(tx *sql.Tx) error { return transcript.Copy(ctx, tx, id, fork.ID) })
}

func (m *Manager) forkSession(ctx context.Context, from target) (string, error) {
	var id atomic.Value
	session, err := m.open(ctx, from, agents.Launch{Fork: true, Emit: func(event agents.Event) {
		if identified, ok := event.(agents.Identified); ok {
			id.Store(identified.SessionID)
		}
	}})
	if err != nil {
		return "", err
	}
	session.Close()
	forked, ok := id.Load().(string)
	if !ok {
		return "", errors.New("the agent gave the fork no id")
	}
	return forked, nil
}

// tryModel refuses a model or an effort that the agent does not offer, before there is a tab.
func (m *Manager) tryModel(ctx context.Context, rec *record) error {
	var offer atomic.Value
	session, err := m.open(ctx, rec.target(), agents.Launch{Emit: func(event agents.Event) {
		if latest, ok := event.(agents.Offer); ok {
			offer.Store(latest)
		}
	}})
	if err != nil {
		return refusedChoice(err)
	}
	defer session.Close()
	ctx, cancel := m.catalog.WithStartTimeout(ctx)
	defer cancel()
	if err := session.Configure(ctx, rec.Settings); err != nil {
		return refusedChoice(err)
	}
	latest, _ := offer.Load().(agents.Offer)
	rec.pinModel(latest)
	return nil
}

func (m *Manager) draft(request api.NewTab) (record, error) {
	setup, err := m.Setup(request.Dir, *cmp.Or(request.Agent, new(string)))
	if err != nil {
		return record{}, err
	}
	agent, err := m.installed(setup.Agent)
	if err != nil {
		return record{}, err
	}
	rec := newRecord(api.Tab{Agent: setup.Agent, Dir: setup.Dir, Run: setup.Run, Settings: changed(setup.Settings, request.TabChange)})
	if rec.Plan && rec.Run == agents.OneShot {
		return rec, errOneShotPlan
	}
	if request.Title != nil {
		rec.Title, rec.Named = titleOf(*request.Title), true
	}
	if setup.Trusted { // in a large repository, looking again takes a while
		return rec, nil
	}
	return rec, m.requireTrust(agent, setup.Dir, request.Trust)
}

func newRecord(tab api.Tab) record {
	tab.ID, tab.State, tab.UpdatedAt = newID(), api.Idle, store.Millis()
	return record{Tab: tab, CreatedAt: tab.UpdatedAt}
}

// add stores a new tab, with the items that fill gives it, and shows it.
func (m *Manager) add(ctx context.Context, rec record, fill func(*sql.Tx) error) (api.Tab, error) {
	if err := m.db.WriteDurably(ctx, func(tx *sql.Tx) error {
		if err := (transcript.Batch{Conversation: rec.conversation()}).Save(ctx, tx); err != nil || fill == nil {
			return err
		}
		return fill(tx)
	}); err != nil {
		return api.Tab{}, err
	}
	m.board.post(rec)
	return rec.Tab, m.rememberChoices(rec.Tab)
}
