package history

import (
	"slices"
	"strconv"
	"strings"
)

// modelName drops the provider from one of Junie's model options, "v1:<length>:<provider>:<model>",
// so that a model counts as one in tabs and in logs.
func modelName(model string) string {
	option, isOption := strings.CutPrefix(model, "v1:")
	digits, rest, _ := strings.Cut(option, ":")
	if length, err := strconv.Atoi(digits); isOption && err == nil && 0 <= length && length < len(rest) {
		return rest[length+1:]
	}
	return model
}

func modelNames(models []string) []string {
	names := []string{}
	for _, model := range models {
		if model != "" {
			names = append(names, modelName(model))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// modelMaker goes by the family in a model's name, never by who served it.
func modelMaker(model string) string {
	words := strings.FieldsFunc(strings.ToLower(model), func(r rune) bool { return strings.ContainsRune("-_/:. [", r) })
	for _, maker := range [...]struct{ name, families string }{
		{"DeepSeek", "deepseek"}, // first: its distilled models name another family too
		{"Anthropic", "claude sonnet opus haiku"},
		{"OpenAI", "gpt chatgpt codex o1 o3 o4"},
		{"Google", "gemini gemma"},
		{"xAI", "grok"},
		{"Meta", "llama codellama"},
		{"Alibaba", "qwen qwq"},
		{"Mistral", "mistral mixtral codestral devstral magistral"},
		{"Moonshot", "kimi"},
		{"Z.ai", "glm"},
		{"JetBrains", "junie mellum mix"},
	} {
		for family := range strings.FieldsSeq(maker.families) {
			if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, family) }) {
				return maker.name
			}
		}
	}
	return "Other"
}

func agentMaker(agent string) string {
	return map[string]string{"junie": "JetBrains", "claude": "Anthropic", "codex": "OpenAI", "gemini": "Google", "copilot": "GitHub"}[agent]
}
