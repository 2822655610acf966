package junie

import (
	"slices"
	"strconv"
	"strings"

	"reins/agents"
)

var efforts = []string{"low", "medium", "high", "xhigh"}

// providers names the sources of models that the user's own key pays for.
var providers = map[string]string{
	"openai": "OpenAI", "anthropic": "Anthropic", "google": "Google", "xai": "xAI", "grok": "xAI",
	"meta": "Meta", "openrouter": "OpenRouter", "copilot": "Copilot", "litellm": "LiteLLM",
}

// splitModel reads "v1:<length of source>:<source>:<model>". Both parts can hold colons.
// Any other value is a bare model.
func splitModel(value string) (source, model string) {
	rest, versioned := strings.CutPrefix(value, "v1:")
	digits, rest, _ := strings.Cut(rest, ":")
	length, err := strconv.Atoi(digits)
	if !versioned || err != nil || length < 0 || length >= len(rest) {
		return "", value
	}
	return rest[:length], rest[length+1:]
}

// modelFlags starts Junie with the chosen effort, since one set over ACP may not reach its turns.
// Junie takes --effort only beside --model.
func modelFlags(chosen agents.Settings) []string {
	if chosen.Model == "" || !slices.Contains(efforts, chosen.Effort) {
		return nil
	}
	_, model := splitModel(chosen.Model)
	return []string{"--model=" + model, "--effort=" + chosen.Effort}
}

func describeModels(models []agents.Model) {
	for i := range models {
		model := &models[i]
		model.Efforts = slices.DeleteFunc(model.Efforts, func(effort string) bool { return !slices.Contains(efforts, effort) })
		if provider := providerOf(*model); provider != "" && !strings.Contains(model.Name, provider+"]") && !strings.Contains(model.Name, provider+")") {
			model.Name += " [" + provider + "]"
		}
	}
}

// providerOf looks in the value's source and in the group's name: which of them names a provider is not documented.
func providerOf(model agents.Model) string {
	source, _ := splitModel(model.ID)
	for _, word := range append(strings.Split(source, ":"), strings.ToLower(model.Group)) {
		if provider, ok := providers[word]; ok {
			return provider
		}
	}
	return ""
}
