package ledger

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"reins/internal/api"
	"reins/internal/plain"
)

const (
	// maxShared and maxSharedClaims bound what is taken from a teammate, far above what people can follow.
	maxShared, maxSharedClaims = 200, 2000
	// sharedFor is how long a message waits for a teammate who is out of reach.
	sharedFor = time.Hour

	maxID, maxPath = 120, 1000
	// MaxTask is a line's worth.
	MaxTask = 100
)

// Link is this machine's tie to one other, for one repository.
type Link struct {
	Repo string
	// Self and Other are the two machines' names.
	Self, Other string
	// Inviter is set if the other machine invited this one. It then speaks for the rest of the team too.
	Inviter bool
}

// share is what another machine last told this one.
type share struct {
	Link
	members []api.TeamMember
	claims  []api.TeamClaim
	// heard holds the messages that it told, which it will tell again.
	heard map[string]bool
}

func machineOf(id string) string {
	_, machine, _ := strings.Cut(id, "@")
	return machine
}

// Export returns what the other machine should know: no local path or tab, and no message that is for a third.
func (l *Ledger) Export(link Link) api.TeamShare {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A joiner tells only of itself. The inviter passes on the other joiners too.
	tells := func(id string) bool { return machineOf(id) == "" || !link.Inviter && machineOf(id) != link.Other }
	whole := func(id string) string {
		if machineOf(id) == "" {
			return id + "@" + link.Self
		}
		return id
	}
	var out api.TeamShare
	team := l.team(link.Repo)
	for _, m := range team.Members {
		if tells(m.ID) && len(out.Members) < maxShared {
			out.Members = append(out.Members, api.TeamMember{ID: whole(m.ID), Agent: m.Agent, Task: m.Task, Working: m.Working})
		}
	}
	for _, c := range team.Claims {
		if tells(c.Member) && len(out.Claims) < maxSharedClaims {
			c.Member = whole(c.Member)
			out.Claims = append(out.Claims, c)
		}
	}
	for _, entry := range l.logs[link.Repo] {
		message, to := entry.TeamMessage, machineOf(entry.To)
		if theirs := message.To == "" || to == link.Other || link.Inviter && to != ""; theirs && tells(message.From) && time.Since(entry.arrived) < sharedFor {
			message.From = whole(message.From)
			out.Messages = append(out.Messages, message)
		}
	}
	out.Version = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, out)))
	return out
}

// Import replaces what the other machine told before. It takes nothing said in the name of this
// machine, or by a joiner in the name of a third.
func (l *Ledger) Import(link Link, told api.TeamShare) {
	speaksFor := func(id string) bool {
		machine := machineOf(id)
		return isID(id) && machine != "" && machine != link.Self && (link.Inviter || machine == link.Other)
	}
	next := &share{Link: link, heard: map[string]bool{}}
	listed := map[string]bool{}
	for _, m := range told.Members[:min(len(told.Members), maxShared)] {
		if speaksFor(m.ID) && !listed[m.ID] {
			listed[m.ID] = true
			next.members = append(next.members, api.TeamMember{ID: m.ID, Agent: Name(m.Agent), Task: plain.Line(m.Task, MaxTask), Working: m.Working})
		}
	}
	for _, c := range told.Claims[:min(len(told.Claims), maxSharedClaims)] {
		if listed[c.Member] && c.Path != "" && len(c.Path) <= maxPath {
			c.Reason = plain.Line(c.Reason, maxReason)
			next.claims = append(next.claims, c)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	last := l.shareOf(link)
	for _, message := range told.Messages[max(0, len(told.Messages)-maxLogged):] {
		if !speaksFor(message.From) || !isID(message.ID) || message.To != "" && (!isID(message.To) || machineOf(message.To) == "") {
			continue
		}
		if !last.heard[message.ID] && !slices.ContainsFunc(l.logs[link.Repo], func(entry logged) bool { return entry.ID == message.ID }) {
			message.To, message.Text = strings.TrimSuffix(message.To, "@"+link.Self), fmt.Sprintf("%.*s", MaxMessage, message.Text)
			l.deliver(link.Repo, message)
		}
		next.heard[message.ID] = true
	}
	if !slices.Equal(last.members, next.members) || !slices.Equal(last.claims, next.claims) {
		l.changed.Notify()
	}
	*last = *next
}

// Forget drops the members and claims of a machine that is out of reach.
func (l *Ledger) Forget(link Link) {
	l.mu.Lock()
	defer l.mu.Unlock()
	last := l.shareOf(link)
	last.members, last.claims = nil, nil
	l.changed.Notify()
}

func (l *Ledger) shareOf(link Link) *share {
	if i := slices.IndexFunc(l.afar, func(s *share) bool { return s.Link == link }); i >= 0 {
		return l.afar[i]
	}
	l.afar = append(l.afar, &share{Link: link})
	return l.afar[len(l.afar)-1]
}

// isID reports whether text can stand in a briefing without quotes.
func isID(text string) bool {
	return text != "" && len(text) <= maxID && !strings.ContainsFunc(text, func(r rune) bool { return r != '@' && !inName(r) })
}

func inName(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '_'
}

// Name makes the name of an agent or a machine fit for an id. It may come out empty.
func Name(text string) string {
	const maxName = 40
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !inName(r) })
	return fmt.Sprintf("%.*s", maxName, strings.Join(words, "-"))
}
