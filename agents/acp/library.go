package acp

import (
	"context"
	"maps"
	"os"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/fault"
)

const (
	// listingLife spares the agent a start for each letter typed on the resume screen.
	listingLife = 30 * time.Second
	// maxListPages ends a listing whose cursor never does.
	maxListPages = 50
)

// library caches an agent's list of past sessions.
type library struct {
	mu       sync.Mutex
	listedAt time.Time
	sessions []agents.PastSession
	err      error
}

// Sessions implements agents.Librarian, for the agents that have session/list.
func (p *Profile) Sessions(ctx context.Context, launch agents.Launch) ([]agents.PastSession, error) {
	l := &p.library
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.listedAt) > listingLife {
		if l.sessions, l.err = p.listSessions(ctx, launch); ctx.Err() == nil {
			l.listedAt = time.Now()
		}
	}
	return l.sessions, l.err
}

func (p *Profile) listSessions(ctx context.Context, launch agents.Launch) (sessions []agents.PastSession, err error) {
	// Not Reins's own working folder, which could be a project that no one has trusted.
	if launch.Dir, err = os.UserHomeDir(); err != nil {
		return nil, err
	}
	if p.List != nil {
		return p.List(ctx, launch)
	}
	conn, greeting, err := p.Connect(ctx, launch, Handlers{})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if !announces(greeting, "sessionCapabilities.list") {
		return nil, fault.Invalid("%s cannot list its past sessions", p.About.Name)
	}
	entries, _, err := conn.list(ctx, Object{})
	for _, entry := range entries {
		sessions = append(sessions, p.pastSession(entry))
	}
	return sessions, err
}

// list returns the entries of session/list, and whether those are all.
func (c *Conn) list(ctx context.Context, filter Object) (entries []gjson.Result, whole bool, err error) {
	for range maxListPages {
		page, err := c.Call(ctx, "session/list", maps.Clone(filter))
		if err != nil {
			return nil, false, err
		}
		entries = append(entries, page.Get("sessions").Array()...)
		if filter["cursor"] = page.Get("nextCursor").Str; filter["cursor"] == "" {
			return entries, page.Get("sessions").IsArray(), nil
		}
	}
	return entries, false, nil
}

func (p *Profile) pastSession(entry gjson.Result) agents.PastSession {
	return agents.PastSession{
		Agent: p.About.ID, SessionID: entry.Get("sessionId").Str, Title: entry.Get("title").Str,
		Dir: entry.Get("cwd").Str, UpdatedAt: max(entry.Get("updatedAt").Time().UnixMilli(), 0),
	}
}
