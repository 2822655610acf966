package hook

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
)

// Any payload that is JSON makes a call, with no more of the prompt than may leave the process.
func FuzzPayload(f *testing.F) {
	f.Add(`{"tool_name":"Bash","tool_input":{"command":"cd a && sed -i s/a/b/ c > d; mv e f"},"prompt":"p"}`)
	f.Add(`{"tool_name":"Edit","tool_input":{"file_path":"a"},"session_id":"s","project_path":"/p"}`)
	f.Add(`{"tool_name":"apply_patch","tool_input":["*** Begin Patch\n*** Update File: a\n*** Move to: b\n"]}`)
	f.Fuzz(func(t *testing.T, payload string) {
		call, err := read(api.HookTool, payload)
		if json.Valid([]byte(payload)) {
			require.NoError(t, err)
		}
		require.LessOrEqual(t, len(call.Task), maxTaskBytes)
	})
}
