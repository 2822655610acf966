package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/transcript"
)

// question turns a form elicitation into a card.
func (s *Session) question(id json.RawMessage, params gjson.Result) agents.Request {
	schema := params.Get("requestedSchema")
	item := transcript.Item{ID: string(id), Kind: transcript.Question, Parent: s.parentOf(params), Text: params.Get("message").Str}
	types := map[string]string{}
	for name, property := range schema.Get("properties").ForEach {
		types[name.Str] = property.Get("type").Str
		item.Fields = append(item.Fields, transcript.Field{
			Name: name.Str, Label: cmp.Or(property.Get("title").Str, property.Get("description").Str, name.Str),
			Options: optionsOf(property), Multiple: types[name.Str] == "array", Check: numberCheck(property), Default: defaultOf(property),
			Required: slices.ContainsFunc(schema.Get("required").Array(), func(required gjson.Result) bool { return required.Str == name.Str }),
		})
	}
	return agents.Request{Item: item, Answer: func(answer agents.Answer) {
		s.noteAnswer(item.Kind, answer.Choice)
		switch answer.Choice {
		case agents.Cancel:
			s.Conn.Respond(id, Object{"action": "cancel"})
		case agents.Deny:
			s.Conn.Respond(id, Object{"action": "decline"})
		default:
			content := Object{}
			for name, values := range answer.Values {
				content[name] = typed(types[name], values)
			}
			s.Conn.Respond(id, Object{"action": "accept", "content": content})
		}
	}}
}

func defaultOf(property gjson.Result) (values []string) {
	for _, value := range property.Get("default").Array() { // one that is no list counts as a list of one
		values = append(values, value.String())
	}
	return values
}

func optionsOf(property gjson.Result) (options []transcript.Option) {
	switch property.Get("type").Str {
	case "boolean":
		return []transcript.Option{{Value: "true", Label: "Yes"}, {Value: "false", Label: "No"}}
	case "array":
		property = property.Get("items")
	}
	for _, value := range property.Get("enum").Array() {
		options = append(options, transcript.Option{Value: value.String(), Label: value.String()})
	}
	for _, option := range slices.Concat(property.Get("oneOf").Array(), property.Get("anyOf").Array()) {
		value := option.Get("const").String()
		options = append(options, transcript.Option{Value: value, Label: cmp.Or(option.Get("title").Str, value), Description: option.Get("description").Str})
	}
	return options
}

// numberCheck holds an answer to a numeric field's type and bounds. Other fields get none.
func numberCheck(property gjson.Result) func(string) error {
	kind, least, most := property.Get("type").Str, property.Get("minimum"), property.Get("maximum")
	if kind != "number" && kind != "integer" {
		return nil
	}
	return func(answer string) error {
		var number float64
		switch err := json.Unmarshal([]byte(answer), &number); {
		case err != nil || answer == "null":
			return errors.New("type a number in plain digits, such as 12 or 1.5")
		case kind == "integer" && number != math.Trunc(number):
			return errors.New("type a whole number")
		case least.Type == gjson.Number && number < least.Num:
			return fmt.Errorf("the least is %s", least.Raw)
		case most.Type == gjson.Number && number > most.Num:
			return fmt.Errorf("the most is %s", most.Raw)
		}
		return nil
	}
}

// typed returns an answer as the JSON type that its field asks for, where it reads as one.
func typed(fieldType string, values []string) any {
	switch {
	case fieldType == "array":
		return values
	case fieldType != "string" && fieldType != "" && json.Valid([]byte(values[0])):
		return json.RawMessage(values[0])
	default:
		return values[0]
	}
}
