package acp

import (
	"slices"

	"github.com/tidwall/gjson"

	"reins/agents"
)

// ModeOption and ModelOption are the ids under which the older `modes` and `models` menus appear too.
const (
	ModeOption  = "mode"
	ModelOption = "model"
)

// Option is one of a session's menus or switches.
type Option struct {
	ID, Category, Value string
	Boolean             bool
	Choices             []agents.Model

	// method and field set a menu from before session/set_config_option.
	method, field string
}

// Has reports whether a value is on the menu.
func (o Option) Has(value string) bool {
	return slices.ContainsFunc(o.Choices, func(choice agents.Model) bool { return choice.ID == value })
}

func parseOptions(result gjson.Result) (options []Option, found bool) {
	listed := result.Get("configOptions")
	for _, entry := range listed.Array() {
		option := Option{ID: entry.Get("id").Str, Category: entry.Get("category").Str, Value: entry.Get("currentValue").String(), Boolean: entry.Get("type").Str == "boolean"}
		for _, choice := range entry.Get("options").Array() {
			if grouped := choice.Get("options"); grouped.IsArray() {
				option.Choices = append(option.Choices, parseChoices(grouped.Array(), "value", choice.Get("name").Str)...)
			} else {
				option.Choices = append(option.Choices, parseChoices([]gjson.Result{choice}, "value", "")...)
			}
		}
		options = append(options, option)
	}
	if listed.IsArray() {
		return options, true
	}
	if modes := result.Get("modes"); modes.IsObject() {
		options = append(options, Option{
			ID: ModeOption, Value: modes.Get("currentModeId").Str, Choices: parseChoices(modes.Get("availableModes").Array(), "id", ""),
			method: "session/set_mode", field: "modeId",
		})
	}
	if models := result.Get("models"); models.IsObject() {
		options = append(options, Option{
			ID: ModelOption, Value: models.Get("currentModelId").Str, Choices: parseChoices(models.Get("availableModels").Array(), "modelId", ""),
			method: "session/set_model", field: "modelId",
		})
	}
	return options, options != nil
}

func parseChoices(entries []gjson.Result, idField, group string) []agents.Model {
	choices := make([]agents.Model, len(entries))
	for i, entry := range entries {
		choices[i] = agents.Model{ID: entry.Get(idField).Str, Name: entry.Get("name").Str, Group: group}
	}
	return choices
}

// takeOptions replaces the whole list, since it changes with the model. It reports whether result had one.
func (s *Session) takeOptions(result gjson.Result) bool {
	options, found := parseOptions(result)
	if found {
		s.locked(func() { s.options = options })
	}
	s.announce()
	return found
}

// NoteOption records a value that the agent has reported by other means.
func (s *Session) NoteOption(id, value string) {
	s.locked(func() {
		if i := slices.IndexFunc(s.options, func(option Option) bool { return option.ID == id }); i >= 0 {
			s.options[i].Value = value
		}
	})
	s.announce()
}

func (s *Session) announce() {
	s.announced.Notify()
	if s.ID() != "" {
		s.Emit(s.offer())
	}
	s.reportWidening()
}

// Option returns the option with an id.
func (s *Session) Option(id string) (Option, bool) {
	return s.findOption(func(option Option) bool { return option.ID == id })
}

func (s *Session) modelOption() (Option, bool) {
	return s.findOption(func(option Option) bool { return option.ID == ModelOption || option.Category == "model" })
}

func (s *Session) effortOption() (Option, bool) {
	return s.findOption(func(option Option) bool {
		return option.Category == "thought_level" || option.ID == "effort" || option.ID == "reasoning_effort"
	})
}

func (s *Session) findOption(matches func(Option) bool) (Option, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.options, matches); i >= 0 {
		return s.options[i], true
	}
	return Option{}, false
}

func (s *Session) offer() agents.Offer {
	model, _ := s.modelOption()
	effort, _ := s.effortOption()
	offer := agents.Offer{Models: slices.Clone(model.Choices), Model: model.Value, Effort: effort.Value}
	if i := slices.IndexFunc(offer.Models, func(m agents.Model) bool { return m.ID == model.Value }); i >= 0 {
		for _, choice := range effort.Choices {
			offer.Models[i].Efforts = append(offer.Models[i].Efforts, choice.ID)
		}
	}
	s.locked(func() {
		offer.Commands = slices.Clone(s.commands)
		offer.Steer = s.greeting.Get("_meta.steering.supported").Bool()
		offer.Images, offer.Fork = announces(s.greeting, "promptCapabilities.image"), announces(s.greeting, "sessionCapabilities.fork")
	})
	s.dialect.Offer(&offer)
	return offer
}
