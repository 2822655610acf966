package tabs

import (
	"cmp"
	"errors"
	"slices"

	"reins/agents"
	"reins/internal/store"
	"reins/internal/transcript"
)

// turn is the agent's work on one message, and on those steered into it.
type turn struct {
	messages []transcript.Item
	// applied is what the agent has confirmed.
	applied agents.Settings
	// compacting is set while the agent shortens its context, before the message or in place of one.
	compacting bool
	// delivered is set once the prompt may have reached the agent, and steerable once it has.
	delivered, steerable bool
	// handedOver and toldOfStop are set if the prompt carried the transcript, or word of a stopped turn.
	handedOver, toldOfStop bool
	// worked is set once a tool has run or asked to, after which nothing is ever sent again.
	worked, resent bool
	stopping       bool
	// declined is set once a request has been denied, by the user or the level.
	declined bool
	// stopCause is why Reins stopped the turn, if the user did not.
	stopCause error
}

// target is the session that a tab wants, and its settings.
type target struct {
	agent, dir        string
	sessionID, forkAt string
	sessionCost       float64
	run               agents.Run
	settings          agents.Settings
}

// delivery is a prompt on its way to the agent.
type delivery struct {
	message    transcript.Item
	compact    bool
	handOver   bool
	afterStop  bool
	takesNotes bool // false for a slash command, which must come first in the prompt
}

func (r record) target() target {
	return target{agent: r.Agent, dir: r.Dir, sessionID: r.SessionID, forkAt: r.ForkAt, sessionCost: r.SessionCost, run: r.Run, settings: r.Settings}
}

// begin starts a turn. The message is marked as running on disk first, so that no crash can send it twice.
func (m *machine) begin(message transcript.Item) (transcript.Item, error) {
	m.endText()
	m.followRun()
	message.Status, message.Seq, message.Message, message.Bookmark = transcript.Running, 0, "", m.End
	message, err := m.journal.PutDurably(message)
	if err != nil {
		return message, err
	}
	command, _ := parseCommand(message.Text)
	m.turn = &turn{messages: []transcript.Item{message}, compacting: command.name == compactCommand || m.overCompactMark()}
	m.Turn, m.Failed, m.Unread, m.fold = message.ID, false, false, fold{}
	if !slices.ContainsFunc(m.steps, func(step agents.Step) bool { return step.Status.Open() }) {
		m.steps = nil
	}
	m.world.deliver()
	return message, nil
}

// delivering is called once the agent is set up as prepared says. It refuses if the user has changed that meanwhile.
func (m *machine) delivering(prepared agents.Settings) (delivery, bool) {
	t := m.turn
	if prepared != m.Settings || t.stopping {
		return delivery{}, false
	}
	t.applied, t.delivered = prepared, true
	m.SessionID, m.End = cmp.Or(m.liveSession, m.SessionID), nil
	d := delivery{message: t.messages[0], compact: t.compacting}
	if !t.compacting && !m.isCommand(d.message.Text) {
		d.takesNotes, d.handOver, d.afterStop = true, m.Behind, m.CutShort
		t.handedOver, t.toldOfStop, m.Behind, m.CutShort = m.Behind, m.CutShort, false, false
	}
	return d, true
}

// stop ends the running turn, and any side question, and holds the queue. The cause is nil if the user asked.
func (m *machine) stop(cause error) {
	m.Paused = true
	if m.turn != nil && !m.turn.stopping {
		m.turn.stopping, m.turn.stopCause = true, cause
	}
	if m.stopOwnWork != nil {
		m.stopOwnWork()
		m.endOwnWork(true)
	}
	m.world.interrupt()
	m.cancelRequests()
}

func (m *machine) turnEnded(outcome agents.Outcome, err error) {
	t := m.turn
	m.spend(outcome.Usage)
	m.SessionCost = cmp.Or(outcome.SessionCost, m.SessionCost)
	m.cancelRequests()
	if (err != nil || t.stopping) && !t.worked {
		// The agent may never have read the prompt, so the next one carries the same.
		m.Behind, m.CutShort = m.Behind || t.handedOver, m.CutShort || t.toldOfStop
	}
	if outcome.Cursor != "" && !m.Behind {
		m.End = &transcript.Bookmark{Agent: m.Agent, Session: m.SessionID, Cursor: outcome.Cursor}
	}
	if t.stopping {
		outcome.Stopped, err = true, t.stopCause
	} else if t.compacting {
		var more bool
		if more, err = m.compactionEnded(err); more {
			m.redeliver()
			return
		}
	}
	if err != nil && m.resendAfter(err) {
		m.redeliver()
		return
	}
	status := transcript.Done
	switch {
	case err != nil:
		status = transcript.Failed
	case outcome.Stopped:
		status = transcript.Interrupted
	}
	if m.stopOwnWork == nil { // otherwise the agent has gone straight on
		m.closeOpenItems(status != transcript.Done)
	}
	if err != nil {
		m.report(err, t.messages[0].ID)
	}
	for _, message := range t.messages {
		message.Status = status
		m.journal.Put(message)
	}
	for i := range m.queue {
		m.queue[i].steer = false
	}
	m.turn, m.Failed, m.Unread = nil, err != nil, !t.stopping || err != nil
	m.CutShort = m.CutShort || outcome.Stopped && t.delivered
	// After Stop the user may already have resumed the queue.
	m.Paused = m.Paused || status != transcript.Done && !t.stopping
	m.touch()
	m.advance()
}

func (m *machine) redeliver() {
	m.endText()
	m.turn.delivered, m.turn.steerable = false, false
	m.world.deliver()
}

// resendAfter reports whether the message goes again, which it does once, and only
// if the agent definitely did nothing with it.
func (m *machine) resendAfter(err error) bool {
	t := m.turn
	failure, _ := errors.AsType[*agents.Failure](err)
	gone := errors.Is(err, agents.ErrSessionGone)
	refused := gone || failure != nil && failure.Refused
	if !refused || t.worked || t.resent || t.stopping || len(t.messages) > 1 {
		return false
	}
	if t.resent = true; gone {
		m.notice("The agent no longer has this session. A new one continues from the transcript.")
		m.dropSession()
		return true
	}
	return m.followRun()
}

// followRun moves the tab to the way that it should run now, and reports whether that is a change.
func (m *machine) followRun() bool {
	run := m.world.chooseRun(m.Settings)
	if run == m.Run {
		return false
	}
	m.dropSession()
	m.Run, m.Model, m.Effort = run, "", ""
	m.offer = m.world.lastOffer()
	if run == agents.OneShot {
		m.notice("This tab now uses one-shot runs, which reach the free model with no subscription. A new session continues from the transcript.")
	} else {
		m.notice("This tab now uses a full session. A new session continues from the transcript.")
	}
	return true
}

func (m *machine) report(err error, message string) {
	item := transcript.Item{Kind: transcript.Error, Status: transcript.Failed, Text: err.Error(), Message: message}
	if message != "" {
		item.Remedy = transcript.Retry
	}
	if failure, ok := errors.AsType[*agents.Failure](err); ok {
		item.Remedy = cmp.Or(failure.Remedy, item.Remedy)
	}
	m.add(item)
}

func (m *machine) spend(usage transcript.Usage) {
	if usage != (transcript.Usage{}) {
		m.Usage = m.Usage.Plus(usage)
		m.journal.Spend(transcript.Spending{Usage: usage, At: store.Millis(), Agent: m.Agent, Model: cmp.Or(m.offer.Model, m.Model)})
	}
}
