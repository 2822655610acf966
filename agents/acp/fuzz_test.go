package acp

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/proc"
)

// recorder stands for an agent's stdin.
type recorder struct {
	strings.Builder
	io.Closer
}

// Whatever an agent sends, each of its requests gets one well-formed answer, and what it shows can be stored.
func FuzzFrames(f *testing.F) {
	update := func(fields string) string {
		return `{"method":"session/update","params":{"update":{"sessionUpdate":` + fields + "}}}\n"
	}
	f.Add(update(`"agent_message_chunk","content":{"type":"text","text":"a"}`) + update(`"plan","entries":[{"content":"a","status":"completed"}]`))
	f.Add(update(`"tool_call","toolCallId":"t","kind":"edit","content":[{"type":"diff","path":"a","oldText":"1","newText":"2"}]`) +
		`{"id":0,"method":"session/request_permission","params":{"toolCall":{"toolCallId":"t"},"options":[{"kind":"allow_once","optionId":"y"}]}}`)
	f.Add(update(`"tool_call_update","toolCallId":"t","rawInput":{"command":["sh","-c","x"]},"_meta":{"terminal_output_delta":{"data":"a"}}`))
	f.Add(update(`"config_option_update","configOptions":[{"id":"model","options":[{"group":"g","options":[{"value":"m"}]}]}]`))
	f.Add(update(`"subagent_spawned","subagentSessionId":"c"`) + update(`"usage_update","used":1,"cost":{"amount":1e999}`))
	f.Add(`{"id":"a","method":"elicitation/create","params":{"requestedSchema":{"properties":{"n":{"type":"number"},"m":{"type":"array"}}}}}`)
	f.Add(`{"id":1,"method":"fs/read_text_file"}` + "\n" + `{"id":1,"error":{"code":1}}` + "\n[]")
	f.Fuzz(func(t *testing.T, lines string) {
		s := (&Profile{}).newSession(agents.Launch{Dir: t.TempDir()}, false)
		s.prompted = true
		s.Launch.Emit = func(event agents.Event) {
			if request, ok := event.(agents.Request); ok {
				answer := agents.Answer{Choice: agents.Allow, Values: map[string][]string{}}
				for _, field := range request.Item.Fields {
					answer.Values[field.Name] = []string{"1"}
				}
				request.Answer(answer)
				event = agents.Shown{Item: request.Item}
			}
			_, err := json.Marshal(event)
			require.NoError(t, err)
		}
		stdin, requests := new(recorder), 0
		s.Conn = newConn("agent", &proc.Process{Stdin: stdin}, Handlers{Notification: s.notified, Request: s.requested})
		for line := range strings.Lines(lines) {
			if frame := gjson.Parse(line); json.Valid([]byte(line)) {
				if frame.Get("id").Exists() && frame.Get("method").Str != "" {
					requests++
				}
				s.Conn.dispatch(frame)
			}
		}
		<-s.Conn.lastWrite
		require.Equal(t, requests, strings.Count(stdin.String(), "\n"))
		_, err := json.Marshal(s.cost.total)
		require.NoError(t, err)
	})
}
