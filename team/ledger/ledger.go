// Package ledger keeps who works in which repository, what each has claimed, and what
// they have written to each other. It lives in memory: no turn outlasts Reins either.
package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/notify"
)

// forgetAfter is how long a session outside a tab stays listed once it has gone quiet.
// It may only be waiting for its user, so its messages are kept that long.
const forgetAfter = 2 * time.Hour

var errGone = fault.NotFound("this session has left the team")

// Ledger holds every repository's team. Callers know a member by a key of their own choosing.
type Ledger struct {
	quiet   func() time.Duration
	changed notify.Signal

	mu      sync.Mutex
	members []*member
	joined  int
	// roots holds the root commit of each checkout that is known to have one.
	roots   map[string]string
	logs    map[string][]logged // by repository
	afar    []*share
	notices []Notice
}

type member struct {
	api.TeamMember
	key    string
	claims []claim
	timer  *time.Timer
	seen   time.Time
	// awaited holds the paths that it was refused, and warned the claims elsewhere that it has heard of.
	awaited []string
	warned  map[api.TeamClaim]bool
	// toldUnguarded is set once its tab has been told that its edits cannot be stopped.
	toldUnguarded bool
	mailbox
}

// Notice is a line for the people who watch a tab.
type Notice struct{ Tab, Text string }

// New returns an empty ledger. A member's claims end once it has done nothing for as long as quiet says.
func New(quiet func() time.Duration) *Ledger {
	return &Ledger{quiet: quiet, roots: map[string]string{}, logs: map[string][]logged{}}
}

// Changed returns a channel that closes at the next change. Call it before reading.
func (l *Ledger) Changed() <-chan struct{} { return l.changed.Next() }

// TakeNotices returns the notices that have come up since it was last called.
func (l *Ledger) TakeNotices() (notices []Notice) {
	l.mu.Lock()
	defer l.mu.Unlock()
	notices, l.notices = l.notices, nil
	return notices
}

// Identify says which repository a checkout belongs to. Until then it is a team of its own.
func (l *Ledger) Identify(checkout, root string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.roots[checkout] == root {
		return
	}
	l.roots[checkout] = root
	if early := l.logs[checkout]; root != "" {
		l.logs[root] = append(l.logs[root], early...)
		delete(l.logs, checkout)
	}
	l.changed.Notify()
}

func (l *Ledger) repoOf(checkout string) string { return cmp.Or(l.roots[checkout], checkout) }

// Join adds a member, unless it is there, with the agent, tab and checkout of who. A task in who replaces its own.
func (l *Ledger) Join(key string, who api.TeamMember) {
	l.mu.Lock()
	defer l.mu.Unlock()
	m := l.find(key)
	if m == nil {
		m = &member{key: key, TeamMember: api.TeamMember{Tab: who.Tab}}
		l.members = append(l.members, m)
	}
	before := m.TeamMember
	if len(m.claims) == 0 { // a folder can become a checkout, or part of one
		m.Checkout = who.Checkout
	}
	if m.Agent != who.Agent {
		l.joined++
		m.Agent, m.ID, m.Unguarded = who.Agent, fmt.Sprintf("%s-%d", who.Agent, l.joined), false
	}
	if m.Task = cmp.Or(who.Task, m.Task); m.TeamMember != before {
		l.changed.Notify()
	}
	if m.Tab == "" {
		l.touch(m)
	}
}

// Work says that a member is in a turn.
func (l *Ledger) Work(key string) { l.with(key, l.work) }

func (l *Ledger) work(m *member) {
	if l.touch(m); !m.Working {
		m.Working = true
		l.changed.Notify()
	}
}

// Rest ends a member's turn, and with it its claims.
func (l *Ledger) Rest(key string) { l.with(key, l.rest) }

func (l *Ledger) rest(m *member) {
	m.Working, m.claims, m.warned = false, nil, nil
	l.claimsEnded()
}

// Leave ends a member's session.
func (l *Ledger) Leave(key string) { l.with(key, l.leave) }

func (l *Ledger) leave(m *member) {
	if m.timer != nil {
		m.timer.Stop()
	}
	l.members = slices.DeleteFunc(l.members, func(other *member) bool { return other == m })
	l.claimsEnded()
}

// SetUnguarded says whether a member edits with no check beforehand. Its tab is told once that matters.
func (l *Ledger) SetUnguarded(key string, unguarded bool) {
	l.with(key, func(m *member) {
		if m.Unguarded != unguarded {
			m.Unguarded, m.toldUnguarded = unguarded, false
			l.changed.Notify()
		}
		if unguarded && !m.toldUnguarded && slices.ContainsFunc(l.members, func(other *member) bool {
			return other != m && other.Working && other.Checkout == m.Checkout
		}) {
			m.toldUnguarded = true
			l.notice(m, "Another agent works in this checkout, and this one edits without a check beforehand. Reins can report an overwrite, but not stop it.")
		}
	})
}

// touch restarts a member's quiet period.
func (l *Ledger) touch(m *member) {
	if m.seen = time.Now(); m.timer == nil {
		m.timer = time.AfterFunc(l.quiet(), func() { l.with(m.key, l.lapse) })
	} else {
		m.timer.Reset(l.quiet())
	}
}

func (l *Ledger) lapse(m *member) {
	silent, quiet := time.Since(m.seen), l.quiet()
	switch {
	case silent < quiet: // it spoke as the timer fired, or the setting has grown
		if m.timer != nil {
			m.timer.Reset(quiet - silent)
		}
	case m.Tab == "" && silent >= quiet+forgetAfter:
		l.leave(m)
	default:
		if len(m.claims) > 0 {
			m.note(fmt.Sprintf("Your claims ended after %s of quiet. Read those files again before you edit them.", quiet))
		}
		if l.rest(m); m.Tab == "" {
			m.timer.Reset(forgetAfter)
		}
	}
}

func (l *Ledger) find(key string) *member {
	return l.first(func(m *member) bool { return m.key == key })
}

func (l *Ledger) first(matches func(*member) bool) *member {
	if i := slices.IndexFunc(l.members, matches); i >= 0 {
		return l.members[i]
	}
	return nil
}

// with runs a step on a member, if there is one with that key.
func (l *Ledger) with(key string, step func(*member)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m := l.find(key); m != nil {
		step(m)
	}
}

func (l *Ledger) notice(m *member, text string) {
	if m.Tab != "" {
		l.notices = append(l.notices, Notice{m.Tab, text})
		l.changed.Notify()
	}
}

// Teams returns the team of each repository that has a member here, and of each of the further checkouts.
func (l *Ledger) Teams(further ...string) []api.Team {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, m := range l.members {
		further = append(slices.Clip(further), m.Checkout)
	}
	teams := []api.Team{}
	for _, checkout := range further {
		if repo := l.repoOf(checkout); !slices.ContainsFunc(teams, func(team api.Team) bool { return team.ID == repo }) {
			team := l.team(repo)
			team.Dir = checkout
			teams = append(teams, team)
		}
	}
	return teams
}

func (l *Ledger) team(repo string) api.Team {
	team := api.Team{ID: repo, Members: []api.TeamMember{}, Claims: []api.TeamClaim{}, Messages: []api.TeamMessage{}}
	for _, m := range l.members {
		if l.repoOf(m.Checkout) == repo {
			team.Members = append(team.Members, m.TeamMember)
			for _, c := range m.claims {
				team.Claims = append(team.Claims, m.describe(c))
			}
		}
	}
	for _, s := range l.afar {
		if s.Repo == repo {
			team.Members, team.Claims = append(team.Members, s.members...), append(team.Claims, s.claims...)
		}
	}
	for _, entry := range l.logs[repo] {
		team.Messages = append(team.Messages, entry.TeamMessage)
	}
	return team
}
