package tabs

import (
	"cmp"
	"slices"
	"strings"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/transcript"
	"reins/tabs/policy"
)

// openRequest is a card that awaits the user.
type openRequest struct {
	agents.Request
	agentID string
	summary *transcript.Item
}

func (m *machine) request(request agents.Request) {
	if m.turn != nil {
		m.turn.worked = true
	}
	if m.Closed || m.turn != nil && m.turn.stopping {
		request.Answer(agents.Answer{Choice: agents.Cancel})
		return
	}
	if choice, decided := m.ruleOn(request); decided {
		request.Answer(agents.Answer{Choice: choice})
		return
	}
	open := openRequest{Request: request, agentID: request.Item.ID}
	open.Item.Status, open.Item.Parent = transcript.Pending, m.fold.shown[request.Item.Parent].id
	open.Item = m.add(open.Item)
	summary := open.Item.Summary()
	open.summary = &summary
	m.requests = append(m.requests, open)
	m.touch()
}

// ruleOn returns the level's answer to a request, if it has one.
func (m *machine) ruleOn(request agents.Request) (agents.Choice, bool) {
	if request.Permission == nil {
		return "", false
	}
	switch m.world.decide(*request.Permission) {
	case policy.Allow:
		return agents.Allow, true
	case policy.Deny:
		return agents.Deny, true
	default:
		return "", false
	}
}

// applyLevel answers the open cards that a new level has an answer to.
func (m *machine) applyLevel() {
	for _, open := range slices.Clone(m.requests) {
		if choice, decided := m.ruleOn(open.Request); decided {
			m.resolve(open, agents.Answer{Choice: choice}, "the tab's level")
		}
	}
}

// answer gives the user's answer to the agent. The first one wins.
func (m *machine) answer(id string, given api.Answer, by string) error {
	i := slices.IndexFunc(m.requests, func(open openRequest) bool { return open.Item.ID == id })
	if i < 0 {
		return m.whyUnanswerable(id)
	}
	open := m.requests[i]
	answer, err := interpret(open.Item, given)
	if err != nil {
		return err
	}
	if text := strings.TrimSpace(given.Text); text != "" && open.Item.Kind != transcript.Question {
		// Stored first, so that a refusal loses neither the words nor the card.
		if _, err := m.send(api.Message{ID: newID(), Text: text, Queue: open.Item.Kind == transcript.Plan}); err != nil {
			return err
		}
	}
	m.resolve(open, answer, by)
	if open.Item.Kind == transcript.Plan && answer.Choice == agents.Allow {
		m.Plan = false
		m.world.nudge()
	}
	return nil
}

func (m *machine) whyUnanswerable(id string) error {
	item, found, err := m.journal.Get(id)
	switch {
	case err != nil:
		return err
	case !found:
		return fault.NotFound("there is no item %q in this tab", id)
	case item.AnsweredBy != "":
		return fault.Conflict("this was already answered by %s", item.AnsweredBy)
	default:
		return fault.Conflict("this item does not await an answer")
	}
}

func interpret(item transcript.Item, given api.Answer) (agents.Answer, error) {
	switch {
	case item.Kind == transcript.Question && given.Choice != agents.Deny:
		return interpretQuestion(item.Fields, given)
	case given.Choice == agents.Always && item.Always == "":
		return agents.Answer{}, fault.Invalid("the agent does not offer to always allow this; answer allow or deny")
	case given.Choice == "" && strings.TrimSpace(given.Text) == "":
		return agents.Answer{}, fault.Invalid("the answer is empty; answer allow or deny")
	}
	return agents.Answer{Choice: cmp.Or(given.Choice, agents.Deny)}, nil
}

func (m *machine) resolve(open openRequest, answer agents.Answer, by string) {
	m.requests = slices.DeleteFunc(m.requests, func(other openRequest) bool { return other.Item.ID == open.Item.ID })
	item := open.Item
	item.AnsweredBy = by
	switch {
	case answer.Choice == agents.Cancel:
		item.Status = transcript.Interrupted
	case answer.Choice == agents.Deny:
		item.Status = transcript.Denied
	case item.Kind == transcript.Question:
		var words []string
		for _, field := range item.Fields {
			if chosen := answer.Values[field.Name]; chosen != nil {
				words = append(words, labels(field, chosen)...)
			}
		}
		item.Status, item.Answer = transcript.Done, strings.Join(words, ", ")
	default:
		item.Status, item.Answer = transcript.Allowed, string(answer.Choice)
	}
	m.journal.Put(item)
	open.Answer(answer)
}

func (m *machine) withdraw(agentID string) {
	if i := slices.IndexFunc(m.requests, func(open openRequest) bool { return open.agentID == agentID }); i >= 0 {
		m.resolve(m.requests[i], agents.Answer{Choice: agents.Cancel}, "")
	}
}

func (m *machine) cancelRequests() {
	for len(m.requests) > 0 {
		m.resolve(m.requests[0], agents.Answer{Choice: agents.Cancel}, "")
	}
}
