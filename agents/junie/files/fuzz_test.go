package files_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever a log holds, what is read from it can be stored, and reading it in two goes counts the same.
func FuzzLog(f *testing.F) {
	lines := strings.SplitAfter(busyLog().String(), "\n")
	for i := range lines[2:] {
		f.Add(lines[i], lines[i+1]+lines[i+2])
	}
	f.Add("", `{"kind":"SessionA2uxEvent","event":{"agentEvent":{"kind":"LlmResponseMetadataEvent","modelUsage":[{"cost":1e999}]}}}`+"\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		first = lines[0] + lines[1] + first
		whole := fold(t, first+"\n"+second)
		_, err := json.Marshal([]any{whole.State, whole.items, whole.usage})
		require.NoError(t, err)
		pieces := fold(t, first+"\n").read(t, first+"\n"+second)
		require.Equal(t, whole.usage, pieces.usage)
		require.Len(t, pieces.items, len(whole.items))
	})
}
