package tabs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/transcript"
)

const (
	// maxListedSessions keeps the resume screen light; searching reaches the rest.
	maxListedSessions = 200
	// adoptBatch is how many items of a past session are written at once.
	adoptBatch = 256
	// closingSlack is how long after its tab closed an agent may still write to a session.
	closingSlack = 6 * time.Second
)

// Sessions lists the past sessions whose title, folder or id holds every word of the query, newest
// first. With no agent given it asks each one that is installed.
func (m *Manager) Sessions(ctx context.Context, agentID, query string) ([]agents.PastSession, error) {
	holders, err := transcript.SessionHolders(ctx, m.db)
	if err != nil {
		return nil, err
	}
	all := m.catalog.All()
	lists := make([][]agents.PastSession, len(all))
	var asking sync.WaitGroup
	for i, agent := range all {
		if agentID == "" || agentID == agent.Info().ID {
			asking.Go(func() {
				var err error
				if lists[i], err = m.sessionsOf(ctx, agent); err != nil {
					slog.Debug("no past sessions", "agent", agent.Info().ID, "cause", err)
				}
			})
		}
	}
	asking.Wait()
	found, words := []agents.PastSession{}, strings.Fields(strings.ToLower(query))
	for _, session := range slices.Concat(lists...) {
		session.Tab = holders[session.SessionID]
		if holder, ok := m.board.find(session.Tab); ok {
			// An agent names a session after its first prompt, which may begin with words of Reins's.
			session.Title = cmp.Or(holder.Title, session.Title)
		}
		text := strings.ToLower(session.Title + " " + session.Dir + " " + session.SessionID)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, session)
		}
	}
	slices.SortFunc(found, func(a, b agents.PastSession) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return found[:min(len(found), maxListedSessions)], nil
}

func (m *Manager) sessionsOf(ctx context.Context, agent agents.Agent) ([]agents.PastSession, error) {
	librarian, ok := agent.(agents.Librarian)
	if !ok {
		return nil, fault.Invalid("%s cannot list its past sessions", agent.Info().Name)
	}
	launch, err := m.catalog.Prepare(ctx, agent, agents.Launch{})
	if err != nil {
		return nil, err
	}
	ctx, cancel := m.catalog.WithStartTimeout(ctx)
	defer cancel()
	return librarian.Sessions(ctx, launch)
}

// Adopt opens a tab that holds a past session's whole conversation and continues it.
// If a tab is on that session already it returns that one, unless the session has gone on since that tab closed.
func (m *Manager) Adopt(ctx context.Context, request api.Adoption) (api.Tab, error) {
	agent, err := m.catalog.Find(request.Agent)
	if err != nil {
		return api.Tab{}, err
	}
	sessions, err := m.sessionsOf(ctx, agent)
	if err != nil {
		return api.Tab{}, err
	}
	i := slices.IndexFunc(sessions, func(session agents.PastSession) bool { return session.SessionID == request.SessionID })
	if i < 0 {
		return api.Tab{}, fault.NotFound("%s has no session %q on this workstation; `reins tab sessions` lists them", agent.Info().Name, request.SessionID)
	}
	held, _ := m.board.list(func(entry boardEntry) bool { return entry.SessionID == request.SessionID })
	if len(held) > 0 && (!held[0].Closed || sessions[i].UpdatedAt <= held[0].UpdatedAt+closingSlack.Milliseconds()) {
		if err := m.Reopen(held[0].ID); err != nil {
			return api.Tab{}, err
		}
		return m.Get(held[0].ID)
	}
	rec, err := m.draft(api.NewTab{Dir: sessions[i].Dir, TabChange: api.TabChange{Agent: &request.Agent, Trust: request.Trust}})
	if err != nil {
		return api.Tab{}, err
	}
	rec.Title, rec.SessionID = titleOf(sessions[i].Title), request.SessionID
	openElsewhere, err := m.replay(ctx, agent, rec)
	if err != nil {
		return api.Tab{}, errors.Join(err, transcript.Erase(context.WithoutCancel(ctx), m.db, rec.ID))
	}
	for _, former := range held {
		// Were it reopened, two tabs would write to one session.
		if err := m.durably(former.ID, func(m *machine) error { m.dropSession(); return nil }); err != nil {
			return api.Tab{}, err
		}
	}
	note := ""
	if openElsewhere {
		note = m.leaveSessionAlone(ctx, &rec)
	}
	tab, err := m.add(ctx, rec, nil)
	if err == nil && note != "" {
		err = m.Notice(tab.ID, note)
	}
	return tab, err
}

// leaveSessionAlone moves a new tab off a session that another program writes to, and says how.
func (m *Manager) leaveSessionAlone(ctx context.Context, rec *record) string {
	err := transcript.ReleaseSession(ctx, m.db, rec.ID, rec.SessionID)
	if err != nil {
		slog.Warn("history will take a session for a tab's", "session", rec.SessionID, "cause", err)
	}
	if rec.SessionID, err = m.forkSession(ctx, rec.target()); err != nil {
		rec.Behind = true
		return "This session looks open elsewhere, so a new one continues from its transcript."
	}
	return "This session looks open elsewhere, so this tab continues in a fork of it."
}

// replay stores a past session's items as the tab's, a batch at a time.
func (m *Manager) replay(ctx context.Context, agent agents.Agent, rec record) (openElsewhere bool, err error) {
	launch, err := m.catalog.Prepare(ctx, agent, agents.Launch{Dir: rec.Dir, SessionID: rec.SessionID, Settings: rec.Settings})
	if err != nil {
		return false, err
	}
	batch, positions := transcript.Batch{Conversation: rec.conversation()}, map[string]int64{}
	save := func() error {
		defer func() { batch.Items = nil }()
		return m.db.Write(ctx, func(tx *sql.Tx) error { return batch.Save(ctx, tx) })
	}
	librarian, _ := agent.(agents.Librarian) // it listed the session
	openElsewhere, err = librarian.Replay(ctx, launch, func(item transcript.Item) error {
		if positions[item.ID] == 0 {
			positions[item.ID] = int64(len(positions)) + 1
		}
		if item.Seq = positions[item.ID]; item.Status.Open() {
			item.Status = transcript.Interrupted
		}
		if batch.Items = append(batch.Items, item); len(batch.Items) < adoptBatch {
			return nil
		}
		return save()
	})
	if err != nil {
		return false, err
	}
	return openElsewhere, save()
}
