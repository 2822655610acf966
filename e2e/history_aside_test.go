package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
)

func TestASideQuestionIsNotTakenForATerminalsTurn(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Ask("say First")
	// The question must come later than Junie's log may lag, and its session must not say when it began.
	r.Switch("START_DELAY", "3100ms")
	tab.Ask("/btw say Aside")
	summaries, err := filepath.Glob(filepath.Join(r.JunieHome, "sessions", "*", "summary.json"))
	require.NoError(t, err)
	for _, path := range append(summaries, filepath.Join(r.JunieHome, "sessions", "index.jsonl")) {
		require.NoError(t, os.Remove(path))
	}
	r.Run("history", "import")
	require.Equal(t, []string{tab.ID}, archived(r, "list"))
}
