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

func interpretQuestion(fields []transcript.Field, given api.Answer) (agents.Answer, error) {
	values := given.Values
	if given.Text != "" && len(fields) > 0 {
		// Words that match no option go to a free-text field, if there is one.
		i := slices.IndexFunc(fields, func(field transcript.Field) bool { _, ok := match(field, given.Text); return ok })
		values = map[string][]string{fields[max(i, 0)].Name: {given.Text}}
	}
	answer := agents.Answer{Choice: agents.Allow, Values: map[string][]string{}}
	for _, field := range fields {
		for _, typed := range values[field.Name] {
			value, ok := match(field, typed)
			if !ok {
				return answer, fault.Invalid("%q is not an answer to %q; choose from: %s", typed, field.Label, strings.Join(labels(field, nil), ", "))
			}
			if value != "" {
				answer.Values[field.Name] = append(answer.Values[field.Name], value)
			}
		}
		if count := len(answer.Values[field.Name]); count == 0 && field.Required {
			return answer, fault.Invalid("%q needs an answer", field.Label)
		} else if count > 1 && !field.Multiple {
			return answer, fault.Invalid("%q takes one answer", field.Label)
		}
	}
	return answer, nil
}

func match(field transcript.Field, typed string) (value string, ok bool) {
	typed = strings.TrimSpace(typed)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, option := range field.Options {
			if same(option.Value, typed) || same(option.Label, typed) {
				return option.Value, true
			}
		}
	}
	return typed, len(field.Options) == 0
}

// labels returns the words for the chosen values, or for every option if chosen is nil.
func labels(field transcript.Field, chosen []string) []string {
	if len(field.Options) == 0 {
		return chosen
	}
	var words []string
	for _, option := range field.Options {
		if chosen == nil || slices.Contains(chosen, option.Value) {
			words = append(words, option.Label)
		}
	}
	return words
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
