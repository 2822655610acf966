package tabs

import (
	"slices"
	"strings"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/transcript"
)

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
			if value == "" {
				continue
			}
			if field.Check != nil {
				if err := field.Check(value); err != nil {
					return answer, fault.Invalid("%q is not an answer to %q: %w", typed, field.Label, err)
				}
			}
			answer.Values[field.Name] = append(answer.Values[field.Name], value)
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
