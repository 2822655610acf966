package junie

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
)

// Whatever a one-shot run prints, it cannot move the tab to another session, and what it reports can be stored.
func FuzzOneShotOutput(f *testing.F) {
	f.Add(`{"type":"session","sessionId":"s"}` + "\n" + `{"type":"step","name":"ls","output":"a"}` + "\n\x1b[31mjunk")
	f.Add(`{"type":"step","name":"Opened file","details":"a\nb"}` + "\n" + `{"type":"error"}` + "\n" + `{"type":"session","sessionId":"../t"}`)
	f.Add(`{"type":"result","result":"ok","errorCode":[{"model":"m","cost":9.2E-4,"inputTokens":1},{"cost":1e999}]}`)
	f.Fuzz(func(t *testing.T, output string) {
		r := &run{resumes: "s"}
		r.launch.Emit = func(event agents.Event) {
			if identified, ok := event.(agents.Identified); ok {
				require.Equal(t, "s", identified.SessionID)
			}
		}
		for line := range strings.Lines(output) {
			r.take(line)
		}
		_, err := json.Marshal(r.usage)
		require.NoError(t, err)
	})
}
