package tabs

import (
	"slices"
	"strings"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/transcript"
)

const (
	// maxQueued bounds what a tab holds in memory and sends with its first page.
	maxQueued = 100
	// maxTitleBytes fits a tray menu.
	maxTitleBytes = 80
)

var (
	errClosed   = fault.Conflict("this tab is closed; reopen it first")
	errQuitting = fault.Unavailable("Reins is quitting")
)

// queued is a message that waits.
type queued struct {
	item transcript.Item
	// steer is set if it should join the running turn.
	steer bool
}

// send takes a message. Once it returns, the message is on disk.
func (m *machine) send(message api.Message) (transcript.Item, error) {
	if known, found, err := m.journal.Get(message.ID); found || err != nil {
		return known, err
	}
	item := transcript.Item{ID: message.ID, Kind: transcript.User, Text: message.Text, Attachments: message.Attachments}
	if err := checkMessage(item); err != nil {
		return item, err
	}
	item, err := m.accept(item, message.Queue)
	if _, isCommand := parseCommand(item.Text); err == nil && m.Title == "" && !isCommand {
		m.Title = titleOf(item.Text)
	}
	return item, err
}

func (m *machine) accept(item transcript.Item, wait bool) (transcript.Item, error) {
	if m.Closed {
		return item, errClosed
	} else if m.quitting {
		return item, errQuitting
	}
	m.touch()
	command, _ := parseCommand(item.Text)
	switch {
	case command.name == autoCompactCommand:
		return m.setAutoCompact(item, command.argument)
	case command.name == asideCommand:
		return m.beginAside(item, command.argument)
	case !m.atWork():
		return m.begin(item)
	case len(m.queue) >= maxQueued:
		return item, fault.Conflict("%d messages are queued already; remove some, or wait for them to run", maxQueued)
	}
	item.Status = transcript.Pending
	item, err := m.journal.PutDurably(item)
	if err == nil {
		m.queue = append(m.queue, queued{item: item, steer: !wait && m.turn != nil && !m.turn.stopping && !m.isCommand(item.Text)})
		m.world.nudge()
	}
	return item, err
}

func checkMessage(item transcript.Item) error {
	switch {
	case strings.TrimSpace(item.Text) == "" && len(item.Attachments) == 0:
		return fault.Invalid("the message is empty")
	case strings.TrimSpace(item.Text) == "/login": // The page opens the login for it.
		return fault.Invalid("/login is no message for the agent; use Log in under Agents, or `reins login AGENT`")
	case len(item.Text) > api.MaxMessageBytes:
		return fault.Invalid("the message is over %d MiB; attach it as a file", api.MaxMessageBytes>>20)
	}
	return nil
}

func titleOf(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if line = strings.Join(strings.Fields(line), " "); len(line) > maxTitleBytes {
		return transcript.Head(line, maxTitleBytes) + "…"
	}
	return line
}

// retry sends a failed message again, at the user's request.
func (m *machine) retry(id string) error {
	item, found, err := m.journal.Get(id)
	if err != nil {
		return err
	}
	if !found || item.Kind != transcript.User || item.Status != transcript.Failed && item.Status != transcript.Interrupted {
		return fault.Conflict("only a message that failed or was interrupted can be sent again")
	}
	item.Seq = 0
	_, err = m.accept(item, true)
	return err
}

// advance starts the next queued message, if it is its turn.
func (m *machine) advance() {
	if m.atWork() || m.Paused || len(m.queue) == 0 {
		return
	}
	if _, err := m.begin(m.queue[0].item); err != nil {
		m.Paused = true
		m.report(err, "")
		return
	}
	m.queue = m.queue[1:]
}

func (m *machine) resumeQueue() {
	m.Paused = false
	m.advance()
}

func (m *machine) editQueued(id, text string) error {
	i, err := m.findQueued(id)
	if err != nil {
		return err
	}
	item := m.queue[i].item
	item.Text = text
	if command, ok := parseCommand(text); ok && command.name != compactCommand {
		return fault.Invalid("/%s does not wait in the queue; send it as a new message", command.name)
	}
	if err := checkMessage(item); err != nil {
		return err
	}
	if item, err = m.journal.PutDurably(item); err == nil {
		m.queue[i] = queued{item: item}
	}
	return err
}

func (m *machine) removeQueued(id string) error {
	i, err := m.findQueued(id)
	if err != nil {
		return err
	}
	if err = m.journal.Remove(m.queue[i].item); err == nil {
		m.queue = slices.Delete(m.queue, i, i+1)
	}
	return err
}

func (m *machine) findQueued(id string) (int, error) {
	i := slices.IndexFunc(m.queue, func(q queued) bool { return q.item.ID == id })
	if i < 0 {
		return i, fault.Conflict("that message is no longer queued: it has been sent or removed")
	}
	return i, nil
}
