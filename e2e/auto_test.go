package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/transcript"
)

// These two have no Auto of their own, so Reins judges the requests that they really send.
func TestReinsJudgesAutoForAgentsThatCannot(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"copilot", "opencode"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t, agent)
			tab := r.NewTab(agent, "--level", "auto")
			tab.Ask("run cat README.md | wc -l\nwrite notes.txt hello\nsay Done")
			require.Contains(t, r.Read("notes.txt"), "hello")
			require.Empty(t, tab.Show().Of(transcript.Approval))

			for _, script := range []string{"run sort -o made.txt README.md", "run env", "write .git/hooks/pre-commit x"} {
				tab.Send(script)
				tab.Answer(transcript.Approval, "deny")
				tab.WaitIdle()
			}
			require.False(t, r.Exists("made.txt") || r.Exists(".git/hooks/pre-commit"))
		})
	}
}
