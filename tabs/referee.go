package tabs

import (
	"context"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/transcript"
)

// maxAfterwords keeps an agent that goes on trying a refused edit from being prompted without end.
const maxAfterwords = 2

// Referee keeps the agents in one repository out of each other's way. Its methods do not
// wait, and do not call the Manager: Permits and Ran run under the tab's lock.
type Referee interface {
	// Briefing returns words to put in front of a message, or nothing.
	Briefing(tab api.Tab, message string) string
	// Permits rules on a tool call when the agent asks, and finally when it is about to be allowed.
	Permits(tab api.Tab, call agents.Permission, final bool) bool
	// Ran is told of each tool call that has run, whether or not the agent asked.
	Ran(tab api.Tab, call agents.Permission)
	// Afterword returns a prompt that the agent must have before its turn ends, or nothing.
	// It is how an agent learns why it was refused, since ACP's refusal carries no words.
	Afterword(tab api.Tab) string
}

// refereed shows an event to the referee. It returns the event for the machine, or nil if it has been dealt with.
func (m *machine) refereed(referee Referee, event agents.Event) agents.Event {
	if referee == nil {
		return event
	}
	// An agent that goes on between turns makes no claim, since no turn's end would release it, but is held to those of others.
	inTurn := m.turn != nil
	switch event := event.(type) {
	case agents.Shown:
		item := event.Item
		known, seen := m.fold.shown[item.ID]
		ran := item.Status == transcript.Done || item.Status == transcript.Failed && item.ExitCode != nil
		if inTurn && item.Kind == transcript.Tool && ran && (!seen || known.open) {
			referee.Ran(m.Tab, callOf(event))
		}
	case agents.Request:
		if event.Permission != nil && !referee.Permits(m.Tab, *event.Permission, false) {
			if inTurn {
				m.turn.worked = true
			}
			event.Answer(agents.Answer{Choice: agents.Deny})
			return nil
		}
		if inTurn {
			return m.recheckedOnAnswer(referee, event)
		}
	}
	return event
}

// recheckedOnAnswer has the referee rule again, since a claim can be made while a card waits for the user.
func (m *machine) recheckedOnAnswer(referee Referee, request agents.Request) agents.Request {
	give, turn := request.Answer, m.turn
	request.Answer = func(answer agents.Answer) {
		allowed := answer.Choice == agents.Allow || answer.Choice == agents.Always
		turn.declined = turn.declined || answer.Choice == agents.Deny
		if allowed && request.Permission != nil && !referee.Permits(m.Tab, *request.Permission, true) {
			answer.Choice = agents.Deny
		}
		give(answer)
	}
	return request
}

func callOf(shown agents.Shown) agents.Permission {
	call := agents.Permission{Action: shown.Item.Action, Command: shown.Item.Command, Dir: shown.Dir, Paths: shown.Paths}
	if call.Paths == nil {
		for _, diff := range shown.Item.Diffs {
			call.Paths = append(call.Paths, diff.Path)
		}
	}
	return call
}

// briefing returns the referee's words for a message that can take them.
func (d *driver) briefing(tab api.Tab, delivery delivery) string {
	if referee := d.tab.manager.Referee; referee != nil && delivery.takesNotes {
		return referee.Briefing(tab, delivery.message.ID)
	}
	return ""
}

// promptWithAfterwords runs a prompt, and then any that the referee has to add to the turn.
func (d *driver) promptWithAfterwords(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	outcome, err := d.prompt(ctx, prompt)
	referee := d.tab.manager.Referee
	for range maxAfterwords {
		if referee == nil || err != nil || ctx.Err() != nil {
			break
		}
		var afterword string
		d.tab.update(func(m *machine) {
			// An agent that the user has turned down is not set going again.
			if m.endText(); !m.turn.declined {
				afterword = referee.Afterword(m.Tab)
			}
		})
		if afterword == "" {
			break
		}
		spent := outcome.Usage
		outcome, err = d.prompt(ctx, agents.Prompt{Text: afterword})
		outcome.Usage = outcome.Usage.Plus(spent)
	}
	return outcome, err
}
