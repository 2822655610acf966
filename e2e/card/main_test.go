// Package card_test covers the Agents card: the five real agents, installs, logins and keys.
package card_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
)

func TestMain(m *testing.M) { harness.Main(m) }

// listed is an agent's row in `reins agents list`, which checks what is not known.
func listed(r *harness.Reins, id string) api.AgentStatus {
	return rowOf(harness.JSON[[]api.AgentStatus](r, "agents", "list"), id)
}

func rowOf(list []api.AgentStatus, id string) api.AgentStatus {
	return list[slices.IndexFunc(list, func(agent api.AgentStatus) bool { return agent.ID == id })]
}

// agentStatus is an agent's row as the card opens with it.
func agentStatus(t *testing.T, r *harness.Reins, id string) api.AgentStatus {
	list, err := api.Call[[]api.AgentStatus](t.Context(), r.API(), http.MethodGet, "/api/agents", nil)
	require.NoError(t, err)
	return rowOf(list, id)
}

// filesWith lists the files below dir that hold the text.
func filesWith(t *testing.T, dir, text string) (found []string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
				found = append(found, path)
			}
		}
		return nil // A running agent's files come and go.
	}))
	return found
}
