package tabs

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/transcript"
)

// Await waits until a message's turn is over, or the message is held in a paused queue.
func (m *Manager) Await(ctx context.Context, id, messageID string) (api.TurnOutcome, error) {
	t, err := m.tab(id)
	if err != nil {
		return api.TurnOutcome{}, err
	}
	for follower := t.live.Follow(0, false); ; {
		itemsChanged, tabsChanged := follower.Changed(), m.Changed()
		// Under the tab's lock, a message never looks finished before the tab does.
		t.mu.Lock()
		message, found, err := t.live.Get(messageID)
		held := message.Status == transcript.Pending && t.machine.Paused && t.machine.turn == nil
		t.mu.Unlock()
		switch {
		case err != nil:
			return api.TurnOutcome{}, err
		case !found || message.Kind != transcript.User:
			return api.TurnOutcome{}, fault.NotFound("there is no message %q in this tab", messageID)
		case held:
			return api.TurnOutcome{Status: message.Status, Error: "the message is held, since the turn before it did not finish; `reins tab resume` lets the queue run"}, nil
		case !message.Status.Open():
			return m.outcome(ctx, t, message)
		}
		select {
		case <-itemsChanged:
		case <-tabsChanged:
		case <-ctx.Done():
			return api.TurnOutcome{}, ctx.Err()
		}
	}
}

func (m *Manager) outcome(ctx context.Context, t *tab, message transcript.Item) (api.TurnOutcome, error) {
	if err := t.live.Flush(); err != nil {
		return api.TurnOutcome{}, err
	}
	outcome := api.TurnOutcome{Status: message.Status}
	own, _ := parseCommand(message.Text)
	var reply, notices strings.Builder
	var previous transcript.Item
	for item, err := range transcript.All(ctx, m.db, t.id, message.Seq) {
		if err != nil {
			return outcome, err
		}
		if beginsTurn(item) && own.name != asideCommand {
			break
		}
		inTurn := item.Parent == "" && own.name != asideCommand
		switch {
		case !inTurn && item.Message != message.ID:
		case item.Kind == transcript.Reply:
			// A reply that outgrew one item goes on in the next.
			if reply.Len() > 0 && (previous.Kind != transcript.Reply || len(previous.Text) < maxTextBytes-utf8.UTFMax) && !strings.HasSuffix(reply.String(), "\n") {
				reply.WriteString("\n\n")
			}
			reply.WriteString(item.Text)
		case item.Kind == transcript.Error && message.Status == transcript.Failed:
			outcome.Error = item.Text
		case item.Kind == transcript.Notice && own.name != "":
			notices.WriteString(item.Text + "\n")
		}
		previous = item
	}
	outcome.Reply = strings.TrimSpace(cmp.Or(reply.String(), notices.String()))
	if message.Status != transcript.Done {
		outcome.Error = cmp.Or(outcome.Error, "the message was "+string(message.Status)+" before its turn finished")
	}
	return outcome, nil
}

func beginsTurn(item transcript.Item) bool {
	own, isOwn := parseCommand(item.Text)
	return item.Kind == transcript.User && item.Status != transcript.Pending && item.Message == "" && (!isOwn || own.name == compactCommand)
}
