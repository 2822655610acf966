package ide

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever the IDE's files hold, the conversation can be stored, and each item has a kind and a place of its own.
func FuzzChain(f *testing.F) {
	f.Add(`{"name":"a","created":"2026-01-02T03:04:05","state":"Failed"}`, `{"patch":"--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n c"}`, `{"type":"Terminal","command":"ls"}`)
	f.Add(`{}`, `{"finalAgentState":{"observations":[{"element":{"content":"<THOUGHT>a</THOUGHT><COMMAND>open x</COMMAND>"}},{"element":{"kind":"User","content":"b"}}]}}`, `{}`)
	f.Add(`{}`, `{"finalAgentState":{"observations":[{"assistantRequest":{"usage":{"cost":1e999},"toolUses":[{"id":"1","name":"submit","input":{"summary":"s"}}]}}]}}`,
		`{"event":{"answer":{"inputTokens":9,"llm":{"inputPrice":1e999}}},"content":{"actionRequest":{"name":"bash","arguments":"ls"}}}`)
	f.Fuzz(func(t *testing.T, chain, task, other string) {
		records := []string{
			`{"chain":` + chain + `}`, fmt.Sprintf(`{"task":%s,"steps":[%[2]s],"notes":[%[2]s],"responses":[%[2]s]}`, task, other), `{"state":` + other + `}`,
		}
		var c Conversation
		seq := 0
		for at, record := range records {
			items, spending := c.Fold(record, at == len(records)-1)
			for _, item := range items {
				seq++
				require.NotEmpty(t, item.Kind)
				require.EqualValues(t, seq, item.Seq)
			}
			_, err := json.Marshal([]any{c, items, spending})
			require.NoError(t, err)
		}
	})
}
