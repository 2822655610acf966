package filestest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// chain writes an IDE chain into a .matterhorn folder, and returns the paths of its files. Each task's state
// repeats the steps of those before it, and its events file has the whole prompt again for each request.
func (g *Generator) chain(t testing.TB, store string, full func(tasks, bytes int) bool) (paths []string) {
	const stepsInTask, promptSteps = 8, 20
	bytes := 0
	write := func(path string, documents ...Fields) {
		var text strings.Builder
		for _, document := range documents {
			require.NoError(t, json.NewEncoder(&text).Encode(document))
		}
		paths, bytes = append(paths, filepath.Join(store, path)), bytes+text.Len()
		Write(t, paths[len(paths)-1], text.String())
	}
	id, created := g.id(), time.UnixMilli(Start).UTC()
	write("issues/chain-"+id+".json", Fields{"id": Fields{"id": id}, "name": g.Text(6), "created": created, "state": "Done"})
	var observations []json.RawMessage
	for task := 0; task == 0 || !full(task, bytes); task++ {
		var events []Fields
		for range stepsInTask {
			call, usage := g.id(), Fields{"inputTokens": g.random.IntN(2000), "outputTokens": g.random.IntN(200)}
			events = append(events, ideEvent("LlmRequestEvent", Fields{"chat": observations[max(0, len(observations)-promptSteps):]}),
				ideEvent("LlmResponseEvent", Fields{"answer": Fields{"llm": Fields{"name": "gpt-5"}, "usage": usage}}))
			observations = append(observations, object(Fields{
				"assistantRequest": Fields{"answerChoiceId": call, "content": g.Text(28), "usage": usage, "toolUses": []Fields{
					{"id": call, "name": "bash", "input": Fields{"command": "go test ./" + g.Text(1)}},
				}},
				"userResponse": Fields{"toolResults": []Fields{{"id": call, "content": strings.Join(g.lines(30), "")}}},
			}))
		}
		artifacts, prompt := fmt.Sprint(id, " ", task), Fields{"description": g.Text(40)}
		state := Fields{"issue": prompt, "observations": observations}
		write("events/"+artifacts+"-events.jsonl", append(events, ideEvent("AgentStateUpdatedEvent", Fields{"state": state}))...)
		write(fmt.Sprintf("issues/chain-%s/task-%d.json", id, task), Fields{"artifactPath": artifacts, "context": prompt, "created": created, "finalAgentState": state})
	}
	return paths
}

// Chat writes a task from the IDE's AI chat, which has only an events file.
func (g *Generator) Chat(t testing.TB, store string) {
	state := Fields{"issue": Fields{"description": g.Text(40)}, "observations": []Fields{{"element": Fields{"kind": "Assistant", "content": g.Text(70)}}}}
	Write(t, filepath.Join(store, "events", g.id()+"-events.jsonl"), string(object(ideEvent("AgentStateUpdatedEvent", Fields{"state": state}))))
}

func ideEvent(kind string, fields Fields) Fields {
	return Fields{"event": json.RawMessage(fmt.Sprintf(`{"type":%q%s}`, kind, members(fields))), "timestampMs": Start}
}
