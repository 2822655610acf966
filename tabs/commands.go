package tabs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reins/agents"
	"reins/internal/fault"
	"reins/internal/transcript"
)

// Reins's own slash commands.
const (
	compactCommand     = "compact"
	autoCompactCommand = "autocompact"
	asideCommand       = "btw"
)

const (
	defaultCompactMark = 270_000
	// compactShare, in percent, brings the default mark inside a smaller window.
	compactShare = 85
	// minCompactMark is below what an agent's own instructions take, so a lower mark is a slip.
	minCompactMark = 1000
	maxCompactMark = 1e9
	neverCompact   = -1
)

type command struct{ name, argument string }

func splitCommand(text string) command {
	text, slashed := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !slashed {
		return command{}
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return command{text[:end], strings.TrimSpace(text[end:])}
	}
	return command{name: text}
}

// parseCommand recognises Reins's own commands.
func parseCommand(text string) (command, bool) {
	if parsed := splitCommand(text); isOwnCommand(parsed.name) {
		return parsed, true
	}
	return command{}, false
}

func isOwnCommand(name string) bool {
	return name == compactCommand || name == autoCompactCommand || name == asideCommand
}

// isCommand reports whether text is a command of Reins's or of the agent's, and not a path, say.
func (m *machine) isCommand(text string) bool {
	name := splitCommand(text).name
	return isOwnCommand(name) || slices.ContainsFunc(m.offer.Commands, func(c agents.Command) bool { return c.Name == name })
}

func (m *machine) ownCommands() []agents.Command {
	commands := []agents.Command{
		{Name: compactCommand, Description: "Shorten the agent's context"},
		{Name: autoCompactCommand, Description: "Compact by itself at this many tokens", Hint: "200k or off"},
	}
	if m.offer.Fork && m.offer.Plan {
		commands = append(commands, agents.Command{Name: asideCommand, Description: "Ask on the side, leaving the context alone", Hint: "question"})
	}
	return commands
}

// compactMark returns the context size at which the tab compacts, or 0 for never.
func (m *machine) compactMark() int64 {
	switch {
	case m.CompactAt != 0:
		return max(m.CompactAt, 0)
	case m.Context.Size > 0:
		return min(defaultCompactMark, m.Context.Size*compactShare/100)
	default:
		return defaultCompactMark
	}
}

func (m *machine) overCompactMark() bool {
	mark := m.compactMark()
	return mark > 0 && m.Context.Used >= mark
}

// compactionEnded reports whether the turn's message is still to be sent.
func (m *machine) compactionEnded(err error) (more bool, _ error) {
	if errors.Is(err, agents.ErrCannotCompact) {
		m.dropSession()
		m.notice("Context compacted: the next message starts a new session, with the transcript cut to fit.")
	} else if err != nil {
		return false, err
	}
	m.turn.compacting, m.Context.Used = false, 0
	command, _ := parseCommand(m.turn.messages[0].Text)
	return command.name != compactCommand, nil
}

func (m *machine) setAutoCompact(message transcript.Item, argument string) (transcript.Item, error) {
	mark := m.CompactAt
	if argument != "" {
		var err error
		if mark, err = parseMark(argument); err != nil {
			return message, err
		}
	}
	message.Status = transcript.Done
	message, err := m.journal.PutDurably(message)
	if err != nil {
		return message, err
	}
	if m.CompactAt = mark; mark == neverCompact {
		m.notice("Automatic compaction is off.")
	} else {
		m.notice(fmt.Sprintf("This tab compacts at %d tokens.", m.compactMark()))
	}
	return message, nil
}

func parseMark(text string) (int64, error) {
	number := strings.NewReplacer(" ", "", "_", "", ",", "", "k", "e3", "m", "e6").Replace(strings.ToLower(text))
	if number == "off" {
		return neverCompact, nil
	}
	tokens, err := strconv.ParseFloat(number, 64)
	// In "1,5m" the comma may be a decimal point.
	ambiguous := strings.Contains(text, ",") && strings.Contains(number, "e")
	if inRange := tokens >= minCompactMark && tokens <= maxCompactMark; err != nil || !inRange || ambiguous {
		return 0, fault.Invalid("/autocompact takes a number of tokens from %d up, such as 200k, or off; not %q", minCompactMark, text)
	}
	return int64(tokens), nil
}

// beginAside starts a side question. Its items sit under one card, which keeps them out of a handover.
func (m *machine) beginAside(message transcript.Item, question string) (transcript.Item, error) {
	switch {
	case question == "":
		return message, fault.Invalid("write the question after /btw")
	case m.SessionID == "":
		return message, fault.Conflict("a side question needs a conversation to ask about; send a message first")
	case !m.offer.Fork || !m.offer.Plan:
		return message, fault.Conflict("side questions are off here: %s", cmp.Or(m.offer.Reason, "this agent cannot fork its session"))
	}
	message.Status = transcript.Running
	message, err := m.journal.PutDurably(message)
	if err == nil {
		card := m.journal.Put(transcript.Item{
			ID: newID(), Kind: transcript.Tool, Action: transcript.Delegate, Status: transcript.Running, Title: "Side question", Message: message.ID,
		})
		m.world.askAside(message, card, question)
	}
	return message, err
}

func (m *machine) asideEnded(message, card transcript.Item, reply string, usage transcript.Usage, err error) {
	m.spend(usage)
	answer := transcript.Item{ID: newID(), Kind: transcript.Reply, Status: transcript.Done, Text: reply, Parent: card.ID, Message: message.ID}
	if err != nil {
		answer.Kind, answer.Status, answer.Text = transcript.Error, transcript.Failed, err.Error()
	}
	message.Status, card.Status = answer.Status, answer.Status
	for _, item := range []transcript.Item{answer, card, message} {
		m.journal.Put(item)
	}
}
