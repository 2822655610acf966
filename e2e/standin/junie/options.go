package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

type model struct {
	group, source, id, name string
	window                  int
	efforts                 []string
}

const (
	liteModel  = "junie-lite"
	liteWindow = 262144
)

var (
	usualEfforts = []string{"low", "medium", "high"}
	catalogue    = []model{
		{"Mixes", "", "mix.normal", "Normal", 1048576, nil},
		{"Mixes", "", "mix.hard", "Hard", 1048576, nil},
		{"Mixes", "", "mix.frontier", "Frontier", 1048576, nil},
		{"JetBrains AI", "jetbrains-ai", "gemini-3.7-flash", "Gemini 3.7 Flash", 1048576, usualEfforts},
		{"JetBrains AI", "jetbrains-ai", "gpt-5.5", "GPT-5.5", 400000, []string{"low", "medium", "high", "xhigh"}},
		{"Anthropic", "proxy:central", "claude-haiku-5-5", "Claude Haiku 5.5", 200000, usualEfforts},
		{"Ollama", "custom", "custom:qwen3", "qwen3", 32768, nil},
	}
)

func (m *model) value() string {
	if m.source == "" || oldBuild() {
		return m.id
	}
	return fmt.Sprintf("v1:%d:%s:%s", len(m.source), m.source, m.id)
}

// findModel takes an option value or, as --model does, a bare id.
func findModel(name string) *model {
	for i := range catalogue {
		if m := &catalogue[i]; m.id == name || m.value() == name {
			return m
		}
	}
	return nil
}

func listModels() {
	models := []object{{"id": liteModel, "displayName": "Junie Lite", "efforts": []string{}, "default": false}}
	for _, m := range catalogue {
		if m.source == "jetbrains-ai" {
			models = append(models, object{
				"id": m.id, "displayName": m.name, "efforts": m.efforts, "defaultEffort": "medium", "default": len(models) == 1,
			})
		}
	}
	emit(jsonLine(object{"models": models}))
}

func modelChoices() []object {
	var flat, groups []object
	for _, m := range catalogue {
		choice := object{"value": m.value(), "name": m.name}
		flat = append(flat, choice)
		if len(groups) == 0 || groups[len(groups)-1]["name"] != m.group {
			id := strings.ToLower(strings.ReplaceAll(m.group, " ", "-"))
			groups = append(groups, object{"group": id, "name": m.group, "options": []object{}})
		}
		group := groups[len(groups)-1]
		group["options"] = append(group["options"].([]object), choice)
	}
	if oldBuild() {
		return flat
	}
	return groups
}

func selectOption(id, name, category, current string, choices []object) object {
	option := object{"id": id, "name": name, "type": "select", "currentValue": current, "options": choices}
	if category != "" {
		option["category"] = category
	}
	return option
}

func choices(values ...string) []object {
	names := map[string]string{"off": "Safe", "brave-auto": "Auto", "on": "Brave"}
	var list []object
	for _, value := range values {
		list = append(list, object{"value": value, "name": cmp.Or(names[value], strings.ToUpper(value[:1])+value[1:])})
	}
	return list
}

func (s *session) options() []object {
	options := []object{
		selectOption("mode", "Mode", "", s.mode, choices("default", "plan")),
		selectOption("brave_mode", "Brave mode", "mode", s.brave, choices("off", "brave-auto", "on")),
	}
	if oldBuild() {
		options = []object{{"id": "brave_mode", "name": "Brave mode", "type": "boolean", "currentValue": s.brave == "on"}}
	}
	if !s.modelsListed || noSubscription() != "" {
		return options
	}
	options = append(options, selectOption("model", "Model", "model", s.model, modelChoices()))
	if efforts := findModel(s.model).efforts; efforts != nil {
		options = append(options, selectOption("effort", "Effort", "thought_level", s.effort, choices(efforts...)))
	}
	return options
}

func (s *session) announceOptions() {
	s.update("config_option_update", object{"configOptions": s.options()})
}

func (s *session) setOption(r request) *rpcError {
	value := r.get("value")
	if setting("HANGS_ON_OPTION") == r.get("configId") {
		time.Sleep(time.Hour)
	}
	switch id := r.get("configId"); {
	case id == "brave_mode":
		if err := s.setBrave(r); err != nil {
			return err
		}
	case id == "mode" && !oldBuild() && (value == "default" || value == "plan"):
		s.mode = value
	case id == "model":
		m := findModel(value)
		if m == nil || m.value() != value || noSubscription() != "" {
			return invalidParams("Unsupported or unavailable Junie model config value: %s", value)
		}
		s.model = value
		if !slices.Contains(m.efforts, s.effort) {
			s.effort = "medium"
		}
	case id == "effort" && slices.Contains(findModel(s.model).efforts, value):
		s.effort = value
		if on("LIVE_EFFORT") {
			s.turnEffort = value
		}
	default:
		return invalidParams("Unsupported config value %s for %s", value, id)
	}
	if on("BARE_REPLIES") {
		r.reply(object{})
		s.announceOptions()
	} else {
		r.reply(object{"configOptions": s.options()})
	}
	return nil
}

func (s *session) setBrave(r request) *rpcError {
	values := map[string]string{`"off"`: "off", `"brave-auto"`: "brave-auto", `"on"`: "on"}
	if oldBuild() {
		values = map[string]string{"false": "off", "true": "on"}
	}
	value, ok := values[r.params.Get("value").Raw]
	if !ok {
		return invalidParams("Unsupported config value %s for brave_mode", r.get("value"))
	}
	if on("DIES_ON_BRAVE") {
		fmt.Fprintln(os.Stderr, "java.io.IOException: cannot save the settings")
		os.Exit(1)
	}
	if setting("HANGS_ON_BRAVE") == value {
		time.Sleep(time.Hour)
	}
	if on("STUCK_BRAVE") {
		return nil
	}
	s.brave = value
	// The value is saved for the whole user, terminal sessions included.
	delayed(duration("SAVE_DELAY", 0), func() {
		settings := object{}
		readJSON(inHome("settings.json"), &settings)
		settings["braveMode"] = value
		replaceFile(inHome("settings.json"), jsonLine(settings))
	})
	return nil
}

func savedBrave() string {
	settings := struct{ BraveMode string }{"off"}
	readJSON(inHome("settings.json"), &settings)
	return settings.BraveMode
}
