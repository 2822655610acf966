package ledger

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/store"
)

const (
	// MaxMessage is in characters. Messages go into other agents' context, so anything longer belongs in a file.
	MaxMessage = 2000
	// maxLogged is how far back the panel shows a team's messages.
	maxLogged = 100
	// maxUnread bounds the messages, and the notes, that wait for one member.
	maxUnread = 50
)

// logged is a message, with when it came here by this machine's clock.
type logged struct {
	api.TeamMessage
	arrived time.Time
}

// mailbox is what a member has yet to be told.
type mailbox struct {
	unread []api.TeamMessage
	notes  []string
	// urgent is set if a note should not wait for the next prompt.
	urgent bool
	// roster and claimed are the parts of the last summary that it got.
	roster, claimed string
}

// note adds words from Reins, and reports whether they are new.
func (b *mailbox) note(text string) bool {
	if slices.Contains(b.notes, text) {
		return false
	}
	b.notes = append(b.notes[max(0, len(b.notes)-maxUnread+1):], text)
	return true
}

func (b *mailbox) urge(text string) bool {
	b.urgent = true
	return b.note(text)
}

func (b *mailbox) receive(message api.TeamMessage) {
	if len(b.unread) == maxUnread {
		// A talkative agent must not push the user's words out.
		oldest := max(0, slices.IndexFunc(b.unread, func(m api.TeamMessage) bool { return m.From != api.TeamUser }))
		b.unread = slices.Delete(b.unread, oldest, oldest+1)
	}
	b.unread = append(b.unread, message)
}

// Urge leaves a note that a member should get before its turn ends.
func (l *Ledger) Urge(key, text string) { l.with(key, func(m *member) { m.urge(text) }) }

// Send writes from a member to another, or to all if to is empty.
func (l *Ledger) Send(key, to, text string) error {
	err := errGone
	l.with(key, func(m *member) { err = l.send(l.repoOf(m.Checkout), m.ID, to, text) })
	return err
}

// Post writes from the user to a member of a repository, or to all if to is empty.
func (l *Ledger) Post(repo, to, text string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.send(repo, api.TeamUser, to, text)
}

func (l *Ledger) send(repo, from, to, text string) error {
	var others []string
	for _, m := range l.team(repo).Members {
		if m.ID != from {
			others = append(others, m.ID)
		}
	}
	switch text = strings.TrimSpace(text); {
	case text == "":
		return fault.Invalid("the message is empty")
	case utf8.RuneCountInString(text) > MaxMessage:
		return fault.Invalid("the message is over %d characters; put it in a file and name that", MaxMessage)
	case others == nil:
		return fault.Conflict("no other agent is in this repository, so the message was not sent")
	case to != "" && !slices.Contains(others, to):
		return fault.NotFound("there is no other member %q; write to all, or to one of: %s", to, strings.Join(others, ", "))
	}
	l.deliver(repo, newMessage(from, to, text))
	return nil
}

func newMessage(from, to, text string) api.TeamMessage {
	return api.TeamMessage{ID: rand.Text(), At: store.Millis(), From: from, To: to, Text: text}
}

func (l *Ledger) deliver(repo string, message api.TeamMessage) {
	for _, m := range l.members {
		if l.repoOf(m.Checkout) == repo && m.ID != message.From && (message.To == "" || message.To == m.ID) {
			m.receive(message)
		}
	}
	l.log(repo, message)
}

// report puts a line for people among the messages of a member's team.
func (l *Ledger) report(m *member, text string) {
	l.log(l.repoOf(m.Checkout), newMessage(api.TeamReins, api.TeamUser, text))
}

func (l *Ledger) log(repo string, message api.TeamMessage) {
	log := l.logs[repo]
	l.logs[repo] = append(log[max(0, len(log)-maxLogged+1):], logged{message, time.Now()})
	l.changed.Notify()
}
