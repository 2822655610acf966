package acp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/notify"
	"reins/internal/transcript"
)

// Session is one conversation with an agent, in a process of its own.
type Session struct {
	Conn   *Conn
	Launch agents.Launch

	profile *Profile
	dialect Dialect
	// replay is set to report the conversation that session/load plays back, which is otherwise dropped.
	replay bool
	// steering is held while a message is on its way into the turn, which cannot end meanwhile.
	steering sync.Mutex
	// owning keeps the news of own work in order.
	owning sync.Mutex
	// attached is when the agent had the session ready.
	attached time.Time
	// announced is notified when the agent's options or commands change.
	announced notify.Signal
	// gone closes once the process has ended and the dialect has cleared up.
	gone chan struct{}

	// Used only by the goroutine that reads the agent.
	children map[string]transcript.Item

	mu       sync.Mutex // guards the rest. Never emit with it held.
	id       string
	greeting gjson.Result
	options  []Option
	commands []agents.Command // nil until the agent lists them
	// confirmed is the settings that the agent is held to, or nil while they change.
	confirmed *agents.Settings
	// set holds the options that this process has been given.
	set      map[string]bool
	prompted bool
	// prefaced is set if the latest prompt began with words of Reins's, which make a poor title.
	prefaced bool
	turn     *turn
	// ownWork is set while the agent works between turns, and closes when that is over.
	ownWork chan struct{}
	tools   toolCalls
	cost    costMeter
	// ownProcesses is how many processes the agent had before its first prompt.
	ownProcesses int
	ranCommand   bool
	// asking counts the requests that await an answer.
	asking int
	// heard is when the agent last sent an update, or got an answer.
	heard time.Time
}

// Open implements agents.Agent.
func (p *Profile) Open(ctx context.Context, launch agents.Launch) (agents.Session, error) {
	return p.open(ctx, launch, false)
}

func (p *Profile) newSession(launch agents.Launch, replay bool) *Session {
	s := &Session{
		Launch: launch, profile: p, replay: replay, gone: make(chan struct{}),
		set: map[string]bool{}, children: map[string]transcript.Item{},
	}
	s.cost, s.dialect = costMeter{total: launch.SessionCost, inherited: launch.SessionID != "" && launch.SessionCost == 0}, Plain{s}
	return s
}

func (p *Profile) open(ctx context.Context, launch agents.Launch, replay bool) (agents.Session, error) {
	s := p.newSession(launch, replay)
	var err error
	exited := func() { s.Emit(agents.Exited{}) }
	if s.Conn, err = p.start(launch, Handlers{Notification: s.notified, Request: s.requested, Ended: exited}); err != nil {
		return nil, err
	}
	if p.Dialect != nil {
		s.dialect = p.Dialect(s)
	}
	go func() {
		defer close(s.gone)
		s.Conn.read()
		s.dialect.Ended() // after the open calls have failed, since it may wait for one of their callers
	}()
	greeting, err := p.greet(ctx, s.Conn)
	if err != nil {
		s.Close()
		return nil, err
	}
	s.locked(func() { s.greeting = greeting })
	if err := s.attach(ctx); err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	s.attached = time.Now()
	s.Emit(agents.Identified{SessionID: s.ID()})
	return s, nil
}

// explain gives the errors that every agent shares their remedy.
func (s *Session) explain(err error) error {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	if refusal.Code == authRequired {
		return s.NotLoggedIn(refusal.Error())
	}
	return fmt.Errorf("%s: %w", s.profile.About.Name, err)
}

// NotLoggedIn returns the failure for a missing or refused login.
func (s *Session) NotLoggedIn(detail string) error {
	return agents.NotLoggedIn(s.profile.About, detail)
}

// NoPlan returns the failure for Plan on an agent that has none.
func (s *Session) NoPlan() error {
	return &agents.Failure{Remedy: transcript.LeavePlan, Text: s.profile.About.Name + " offers no Plan mode here, so the message was not sent. Turn Plan off."}
}

// ID returns the session's id.
func (s *Session) ID() (id string) {
	s.locked(func() { id = s.id })
	return id
}

// Can reports whether the agent has announced a capability, given as a path below agentCapabilities.
func (s *Session) Can(capability string) (can bool) {
	s.locked(func() { can = announces(s.greeting, capability) })
	return can
}

// announces reads an answer to initialize, in which null and false both mean no.
func announces(greeting gjson.Result, capability string) bool {
	value := greeting.Get("agentCapabilities." + capability)
	return value.IsObject() || value.Bool()
}

// Emit reports an event to the session's tab.
func (s *Session) Emit(event agents.Event) { s.Launch.Emit(event) }

// Measure implements agents.Session.
func (s *Session) Measure(ctx context.Context) { s.dialect.Measure(ctx) }

// Busy implements agents.Session. It errs towards yes.
func (s *Session) Busy() bool {
	var working, ranCommand bool
	var own int
	s.locked(func() { working, ranCommand, own = s.ownWork != nil, s.ranCommand, s.ownProcesses })
	return working || ranCommand && s.Conn.Process.Descendants() > own
}

// Close implements agents.Session.
func (s *Session) Close() {
	s.Conn.Close()
	<-s.gone
}

// Kill is Close with no time for the agent to end by itself.
func (s *Session) Kill() {
	s.Conn.Process.Stop(0)
	s.Close()
}

func (s *Session) locked(step func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	step()
}
