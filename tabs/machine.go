// Package tabs runs conversations with agents. A machine holds one tab's rules and does
// no waiting; a driver carries out what it decides; the Manager holds them all.
package tabs

import (
	"crypto/rand"
	"slices"
	"strings"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/store"
	"reins/internal/transcript"
	"reins/tabs/policy"
)

// record is what a tab keeps on disk beside its items.
type record struct {
	api.Tab
	thread
	// Named is set once the title is one that the agent must not replace.
	Named bool `json:"named,omitempty"`
	// CompactAt is the user's mark: 0 for the default, or neverCompact.
	CompactAt int64            `json:"compactAt,omitempty"`
	CreatedAt int64            `json:"createdAt"`
	Usage     transcript.Usage `json:"usage,omitzero"`
}

// thread is how much of the conversation the agent holds, and where.
type thread struct {
	// SessionID is set once the session has had a prompt: most agents cannot load one before that.
	SessionID   string  `json:"sessionId,omitempty"`
	SessionCost float64 `json:"sessionCost,omitempty"`
	// ForkAt is set after a rewind, until the agent has made its copy of the session up to this cursor.
	ForkAt string `json:"forkAt,omitempty"`
	// End is the end of the conversation, if the agent can come back to it.
	End *transcript.Bookmark `json:"end,omitempty"`
	// Behind is set while the agent has not seen the transcript.
	Behind bool `json:"behind,omitempty"`
	// CutShort is set if the latest turn was stopped.
	CutShort bool `json:"cutShort,omitempty"`
}

// journal is the transcript, as the machine uses it.
type journal interface {
	Get(id string) (transcript.Item, bool, error)
	Put(transcript.Item) transcript.Item
	PutDurably(transcript.Item) (transcript.Item, error)
	Append(id, text string)
	Remove(transcript.Item) error
	RemoveFrom(seq int64) (rev int64, err error)
	BringBack(rev int64) error
	LastSent() (seq int64, err error)
	Spend(transcript.Spending)
}

// effects is all that the machine asks of the world. No method waits.
type effects interface {
	// deliver runs the current turn, and ends by calling turnEnded.
	deliver()
	// nudge makes the running turn call nextInterjection.
	nudge()
	// narrow holds a running agent to the tab's level once its turn, if any, is over.
	narrow()
	// interrupt stops the running turn.
	interrupt()
	// release ends the agent's process, and discards what it still reports.
	release()
	// askAside answers a side question, and ends by calling asideEnded.
	askAside(message, card transcript.Item, question string)
	// chooseRun says how the tab should run with these settings.
	chooseRun(agents.Settings) agents.Run
	// lastOffer is what the tab's agent offered when it last ran.
	lastOffer() agents.Offer
	// decide says what the tab's level makes of a permission request.
	decide(agents.Permission) policy.Verdict
}

// machine is one tab's state. Its caller lets one goroutine at a time use it.
type machine struct {
	record
	journal journal
	world   effects

	turn *turn
	// stopOwnWork is set while the agent works with no prompt.
	stopOwnWork func()
	queue       []queued
	requests    []openRequest
	fold        fold
	quitting    bool

	// liveSession is the running agent's session, which may not have had a prompt yet.
	liveSession string
	offer       agents.Offer
	steps       []agents.Step
	meters      []agents.Meter
}

// recoverFrom deals with the items that an earlier run of Reins left open.
func (m *machine) recoverFrom(open []transcript.Item) {
	for _, item := range open {
		if item.Kind == transcript.User && item.Status == transcript.Pending {
			m.queue = append(m.queue, queued{item: item})
			continue
		}
		item.Status = transcript.Interrupted
		m.journal.Put(item)
		m.CutShort = m.CutShort || item.Kind == transcript.User
	}
	if len(open) > len(m.queue) {
		m.notice("Reins ended in the middle of this turn. It was not sent again.")
	}
	m.Paused = true
}

// settle derives what follows from the rest of the state. It runs after every change.
func (m *machine) settle() {
	m.Paused = m.Paused && len(m.queue) > 0
	m.Stopping = m.turn != nil && m.turn.stopping
	m.State, m.Asking = api.Idle, nil
	if len(m.requests) > 0 {
		m.State, m.Asking = api.Waiting, m.requests[0].summary
	} else if m.atWork() {
		m.State = api.Working
	}
}

func (m *machine) atWork() bool { return m.turn != nil || m.stopOwnWork != nil }

// endOwnWork closes what the agent began with no prompt, if anything.
func (m *machine) endOwnWork(cutShort bool) {
	if m.stopOwnWork == nil {
		return
	}
	if m.stopOwnWork = nil; m.turn == nil {
		m.closeOpenItems(cutShort)
		m.Unread = !cutShort
		m.touch()
		m.advance()
	}
}

func (m *machine) detail() api.TabDetail {
	offer := m.offer
	offer.Steer = offer.Steer && (m.turn != nil || m.stopOwnWork == nil)
	offer.Commands = slices.Concat(m.ownCommands(), slices.DeleteFunc(slices.Clone(offer.Commands), func(command agents.Command) bool {
		return isOwnCommand(command.Name)
	}))
	detail := api.TabDetail{Offer: offer, Steps: m.steps, Usage: m.Usage, Meters: m.meters, AutoCompact: m.compactMark()}
	if m.Run == agents.OneShot && m.Level != agents.Full {
		detail.Warning = "One-shot runs ask for no approvals, so this tab must be set to Full before it can send."
	}
	return detail
}

// dropSession makes the next message start a new session, with the transcript in front of it.
func (m *machine) dropSession() {
	m.world.release()
	m.Named = m.Named || m.SessionID != "" && m.Title != "" // the next session would name it after one message
	m.thread, m.liveSession = thread{Behind: true, CutShort: m.CutShort}, ""
	m.Context, m.steps = agents.Context{}, nil
}

func (m *machine) notice(text string) {
	m.add(transcript.Item{Kind: transcript.Notice, Status: transcript.Done, Text: text})
}

// add puts a new item at the end of the transcript.
func (m *machine) add(item transcript.Item) transcript.Item {
	m.endText()
	item.ID = newID()
	return m.journal.Put(item)
}

func (m *machine) touch() { m.UpdatedAt = store.Millis() }

// newID returns 60 random bits, as text that is safe in an address or a file name.
func newID() string { return strings.ToLower(rand.Text()[:12]) }

func (m *machine) close() {
	m.stop(nil)
	m.world.release()
	m.Closed, m.Unread = true, false
	m.touch()
}
