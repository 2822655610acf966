package tabs

import (
	"fmt"
	"slices"
	"strings"

	"reins/agents"
	"reins/internal/transcript"
)

// maxTextBytes is where streamed text goes on in a new item, so that pages and memory stay bounded.
const maxTextBytes = 256 << 10

// fold is what it takes to turn a turn's events into items.
type fold struct {
	// text is the item that chunks go to, and source the chunk that began it.
	text     string
	source   agents.Chunk
	textSize int
	// late is the last item, if it is text that came while the agent did not seem to be at work.
	late string
	// shown finds an item by the agent's id for it.
	shown map[string]shownItem
}

type shownItem struct {
	id      string
	seq, at int64
	open    bool
}

// observe folds one of the agent's events into the tab.
func (m *machine) observe(event agents.Event) {
	switch event := event.(type) {
	case agents.Chunk:
		m.addText(event)
	case agents.Shown:
		m.show(event.Item)
	case agents.Request:
		m.request(event)
	case agents.Withdrawn:
		m.withdraw(event.ID)
	case agents.Began:
		if m.turn != nil && m.turn.delivered {
			m.turn.steerable = true
			m.world.nudge()
		}
	case agents.OwnWork:
		m.stopOwnWork = event.Stop
	case agents.OwnWorkEnded:
		m.endOwnWork(false)
	case agents.Widened:
		if m.turn != nil && m.turn.delivered {
			m.stop(fmt.Errorf("the turn was stopped, since the agent switched to %s, which is wider than this tab's level", event.Mode))
		}
	default:
		m.note(event)
	}
}

// note keeps what an event says about the tab itself.
func (m *machine) note(event agents.Event) {
	switch event := event.(type) {
	case agents.Identified:
		if m.liveSession = event.SessionID; m.ForkAt != "" || m.turn != nil && m.turn.delivered {
			m.SessionID, m.ForkAt = event.SessionID, ""
		}
	case agents.Titled:
		if title := titleOf(event.Title); title != "" && !m.Named {
			m.Title = title
		}
	case agents.Context:
		m.Context = event
	case agents.Offer:
		m.offer = event
	case agents.Steps:
		m.steps = event
	case agents.Meter:
		m.meters = append(slices.DeleteFunc(slices.Clone(m.meters), func(known agents.Meter) bool { return known.Name == event.Name }), event)
	}
}

func (m *machine) addText(chunk agents.Chunk) {
	f := &m.fold
	if f.late != "" && m.setStatus(f.late, transcript.Running) {
		f.text, f.late = f.late, ""
	}
	for text := chunk.Text; text != ""; {
		part := transcript.Head(text, maxTextBytes)
		text, chunk.Text = text[len(part):], ""
		switch {
		case part == "":
			return // not UTF-8
		case f.text != "" && f.source == chunk && f.textSize < maxTextBytes:
			m.journal.Append(f.text, part)
			f.textSize += len(part)
		case strings.TrimSpace(part) != "":
			item := m.add(transcript.Item{Kind: chunk.Kind, Status: transcript.Running, Text: part, Parent: f.shown[chunk.Parent].id})
			f.text, f.source, f.textSize = item.ID, chunk, len(part)
		}
	}
	if m.turn == nil {
		m.End = nil // the agent has gone on by itself
	}
	if late := f.text; !m.atWork() { // nothing would ever close it
		m.endText()
		f.late = late
	}
}

func (m *machine) endText() {
	m.fold.late = ""
	if m.fold.text != "" {
		m.setStatus(m.fold.text, transcript.Done)
		m.fold.text = ""
	}
}

func (m *machine) setStatus(id string, status transcript.Status) bool {
	item, found, _ := m.journal.Get(id) // it cannot fail for an open item, which is in memory
	if found {
		item.Status = status
		m.journal.Put(item)
	}
	return found
}

func (m *machine) show(item transcript.Item) {
	f, agentID := &m.fold, item.ID
	if m.turn != nil {
		m.turn.worked = m.turn.worked || item.Kind == transcript.Tool
	} else if item.Status.Open() && !m.atWork() {
		return // nothing would ever close it
	}
	item.Parent = f.shown[item.Parent].id
	if known, ok := f.shown[agentID]; ok {
		item.ID, item.Seq, item.At = known.id, known.seq, known.at
		item = m.journal.Put(item)
	} else {
		item = m.add(item)
	}
	if f.shown == nil {
		f.shown = map[string]shownItem{}
	}
	if agentID != "" {
		f.shown[agentID] = shownItem{item.ID, item.Seq, item.At, item.Status.Open()}
	}
}

// closeOpenItems ends what the agent left open when its turn ended.
func (m *machine) closeOpenItems(cutShort bool) {
	if f := &m.fold; cutShort && f.text != "" {
		m.setStatus(f.text, transcript.Interrupted)
		f.text = ""
	}
	m.endText()
	for agentID, item := range m.fold.shown {
		if item.open {
			m.setStatus(item.id, transcript.Interrupted)
			item.open = false
			m.fold.shown[agentID] = item
		}
	}
}
