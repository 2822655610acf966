package acp

import (
	"context"
	"errors"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/fault"
	"reins/internal/transcript"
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
	if !greeting.Get("agentCapabilities.sessionCapabilities.list").Exists() {
		return nil, fault.Invalid("%s cannot list its past sessions", p.About.Name)
	}
	for params, pages := (Object{}), 0; pages < maxListPages; pages++ {
		page, err := conn.Call(ctx, "session/list", params)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Get("sessions").Array() {
			sessions = append(sessions, p.pastSession(entry))
		}
		cursor := page.Get("nextCursor").Str
		if params = (Object{"cursor": cursor}); cursor == "" {
			break
		}
	}
	return sessions, nil
}

func (p *Profile) pastSession(entry gjson.Result) agents.PastSession {
	return agents.PastSession{
		Agent: p.About.ID, SessionID: entry.Get("sessionId").Str, Title: entry.Get("title").Str,
		Dir: entry.Get("cwd").Str, UpdatedAt: max(entry.Get("updatedAt").Time().UnixMilli(), 0),
	}
}

// Replay implements agents.Librarian. ACP has no way to tell that a session is open elsewhere.
func (p *Profile) Replay(ctx context.Context, launch agents.Launch, yield func(transcript.Item) error) (bool, error) {
	playback := playback{yield: yield}
	launch.Emit = playback.take
	session, err := p.open(ctx, launch, true)
	if err != nil {
		return false, err
	}
	session.Close()
	playback.endText()
	return false, playback.err
}

// playback turns replayed events into items.
type playback struct {
	yield  func(transcript.Item) error
	err    error
	count  int
	source agents.Chunk
	text   []byte
}

func (p *playback) take(event agents.Event) {
	switch event := event.(type) {
	case agents.Chunk:
		text := event.Text
		if event.Text = ""; event != p.source {
			p.endText()
		}
		p.source, p.text = event, append(p.text, text...)
	case agents.Shown:
		p.endText()
		p.put(event.Item)
	}
}

func (p *playback) endText() {
	if len(p.text) > 0 {
		p.put(transcript.Item{Kind: p.source.Kind, Status: transcript.Done, Text: string(p.text), Parent: p.source.Parent})
		p.text = nil
	}
}

func (p *playback) put(item transcript.Item) {
	if p.count++; item.ID == "" {
		item.ID = "replayed-" + strconv.Itoa(p.count)
	}
	p.err = errors.Join(p.err, p.yield(item))
}
