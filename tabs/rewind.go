package tabs

import (
	"reins/agents"
	"reins/internal/fault"
	"reins/internal/transcript"
)

// Cut is what a rewind took from a conversation. The agent's session is never changed, so it can be taken up again.
type Cut struct {
	// From is the position of the first item that went, and Rev the revision that took them.
	From int64 `json:"from"`
	Rev  int64 `json:"rev"`
	// LastSent is the position of the message that the rest followed.
	LastSent int64          `json:"lastSent"`
	Agent    string         `json:"agent"`
	Run      agents.Run     `json:"run"`
	Thread   thread         `json:"thread"`
	Context  agents.Context `json:"context"`
}

var errTurnRuns = fault.Conflict("stop the running turn first")

// ErrWentOn is the refusal to undo a rewind after the conversation has taken another course.
var ErrWentOn = fault.Conflict("the conversation has changed since this rewind. To bring it back, rewind what you sent since, or undo the later rewind, then undo this one again")

// RewindPoint returns the message that Rewind would go back to, or why it would refuse.
func (m *Manager) RewindPoint(id, item string) (message transcript.Item, err error) {
	err = m.on(id, func(m *machine) error {
		message, err = m.rewindPoint(item)
		return err
	})
	return message, err
}

// Rewind takes the conversation back to just before one of the user's messages. It leaves files alone.
func (m *Manager) Rewind(id, item string) (cut Cut, err error) {
	err = m.durably(id, func(m *machine) error {
		cut, err = m.rewind(item)
		return err
	})
	return cut, err
}

// UndoRewind brings back what a rewind took from the conversation.
func (m *Manager) UndoRewind(id string, cut Cut) error {
	adopters, _ := m.board.list(func(other boardEntry) bool { return other.ID != id && other.SessionID == cut.Thread.SessionID })
	if cut.Thread.SessionID != "" && cut.Thread.ForkAt == "" && len(adopters) > 0 {
		cut.Thread, cut.Context = thread{Behind: true}, agents.Context{} // or two tabs would write to one session
	}
	return m.durably(id, func(m *machine) error { return m.undoRewind(cut) })
}

func (m *machine) rewindPoint(id string) (transcript.Item, error) {
	if m.atWork() {
		return transcript.Item{}, errTurnRuns
	}
	message, found, err := m.journal.Get(id)
	if err == nil && (!found || message.Kind != transcript.User || message.Status.Open() || message.Status.Removed()) {
		err = fault.Invalid("a tab rewinds to one of the messages in its conversation, and %q is not one", id)
	}
	return message, err
}

func (m *machine) rewind(id string) (Cut, error) {
	message, err := m.rewindPoint(id)
	if err != nil {
		return Cut{}, err
	}
	cut := Cut{From: message.Seq, Agent: m.Agent, Run: m.Run, Thread: m.thread, Context: m.Context}
	if cut.Rev, err = m.journal.RemoveFrom(cut.From); err != nil {
		return cut, err
	}
	m.changeCourse()
	if mark := message.Bookmark; mark != nil && mark.Agent == m.Agent {
		m.thread = thread{SessionID: mark.Session, ForkAt: mark.Cursor, End: mark}
	}
	cut.LastSent, err = m.journal.LastSent()
	return cut, err
}

func (m *machine) undoRewind(cut Cut) error {
	if m.atWork() {
		return errTurnRuns
	}
	if last, err := m.journal.LastSent(); err != nil {
		return err
	} else if last != cut.LastSent {
		return ErrWentOn
	}
	// Only notices, such as that of the rewind itself, can have come since.
	if _, err := m.journal.RemoveFrom(cut.From); err != nil {
		return err
	}
	if err := m.journal.BringBack(cut.Rev); err != nil {
		return err
	}
	if m.changeCourse(); cut.Agent == m.Agent && cut.Run == m.Run {
		m.thread, m.Context = cut.Thread, cut.Context
	}
	return nil
}

// changeCourse lets go of the session and the last turn, which the transcript no longer matches.
func (m *machine) changeCourse() {
	m.dropSession()
	m.Failed, m.CutShort, m.fold = false, false, fold{}
	m.touch()
}
