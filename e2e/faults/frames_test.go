package faults

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
)

func update(fields string) string {
	return `{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":` + fields + `}}}`
}

// soundFrames share their ids, so that mangled ones meet each other's items.
var soundFrames = []string{
	update(`"agent_message_chunk","messageId":"a","content":{"type":"text","text":"x"},"_meta":{"junie":{"phase":"commentary"}}`),
	update(`"agent_thought_chunk","messageId":"b","content":{"type":"text","text":"x"}`),
	update(`"tool_call","toolCallId":"a","kind":"execute","status":"in_progress","rawInput":{"command":"ls","cwd":"/"}`),
	update(`"tool_call_update","toolCallId":"a","status":"completed","rawOutput":{"output":"x","exitCode":1}`),
	update(`"tool_call_update","toolCallId":"b","kind":"edit","content":[{"type":"diff","path":"README.md","oldText":"first","newText":"1"}]`),
	update(`"tool_call","toolCallId":"b","kind":"think","status":"completed","_meta":{"contextCompaction":{"postTokens":1}}`),
	update(`"plan","entries":[{"content":"x","status":"in_progress"}]`),
	update(`"usage_update","used":1,"size":1000000,"cost":{"amount":1}`),
	update(`"session_info_update","title":"x","_meta":{"jetbrains":{"air":{"sessionFailure":{"severity":"warning","title":"x"}}}}`),
	update(`"available_commands_update","availableCommands":[{"name":"x","input":{"hint":"x"}}]`),
	update(`"config_option_update","configOptions":[{"id":"model","currentValue":"a","options":[{"group":"g","options":[{"value":"v1:1:a:b"}]}]}]`),
	update(`"subagent_spawned","subagentSessionId":"a","name":"x"`),
	update(`"subagent_state_update","subagentSessionId":"a","state":"completed"`),
	`{"id":"a","method":"session/request_permission","params":{"toolCall":{"toolCallId":"a"},"options":[{"kind":"allow_once","optionId":"a"}]}}`,
	`{"id":"b","method":"elicitation/create","params":{"message":"x","requestedSchema":{"properties":{"a":{"type":"string","enum":["a"]}}}}}`,
	`{"method":"$/cancel_request","params":{"requestId":"b"}}`,
	`{"method":"_auth/status_update","params":{"authStatus":{"kind":"account","label":"x"}}}`,
}

var oddValues = []string{`null`, `""`, `"a"`, `"b"`, `"s"`, `"\u0000\ud800"`, `"v1:99:"`, `-1`, `1e999`, `9223372036854775807`, `true`, `[]`, `[null]`, `{}`}

// mangle puts odd values in the place of some of a frame's own.
func mangle(value any, random *rand.Rand) any {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = mangle(value[key], random)
		}
	case []any:
		for i := range value {
			value[i] = mangle(value[i], random)
		}
	}
	if random.IntN(12) == 0 {
		return json.RawMessage(oddValues[random.IntN(len(oddValues))])
	}
	return value
}

func TestMangledFramesHarmOnlyTheirOwnTurn(t *testing.T) {
	t.Parallel()
	besideAnotherTab(t, func(r *harness.Reins, tab *harness.Tab) {
		choose := random(0)
		for range scaled(10, 300) {
			var script strings.Builder
			for range 100 {
				var frame any
				require.NoError(t, json.Unmarshal([]byte(soundFrames[choose.IntN(len(soundFrames))]), &frame))
				line, err := json.Marshal(mangle(frame, choose))
				require.NoError(t, err)
				script.WriteString("junk " + string(line) + "\n")
			}
			tab.Play(script.String())
			require.Len(t, harness.JSON[[]api.Tab](r, "tab", "list"), 2)
		}
		for _, item := range tab.Show().Items {
			require.False(t, item.Status.Open(), "%+v", item)
		}
		// The agent's own word on its options replaces the mangled ones.
		tab.Do("close")
		tab.Do("reopen")
	})
}
