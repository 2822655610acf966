package faults

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

// besideAnotherTab runs trouble in one tab while a second is in mid-turn. Afterwards both must work.
func besideAnotherTab(t *testing.T, trouble func(*harness.Reins, *harness.Tab)) {
	t.Helper()
	r := harness.Start(t)
	bystander, tab := fullTab(r), fullTab(r)
	bystander.Send("say before\nwait-for go\nsay after")
	bystander.WaitText(transcript.Reply, "before")
	session := tab.Info().Session

	trouble(r, tab)

	r.Write("go", "")
	shown := bystander.WaitIdle()
	require.Equal(t, []string{"before", "after"}, shown.Texts(transcript.Reply))
	require.Empty(t, shown.Of(transcript.Error))
	require.Equal(t, session, tab.Info().Session, "the next message resumes the session")
}

func TestAnAgentThatBreaksFailsOnlyItsOwnTurn(t *testing.T) {
	t.Parallel()
	for script, cause := range map[string]string{
		"die the heap is gone":          "the heap is gone",
		"die-mid-line the heap is gone": "the heap is gone",
		"stderr 20000000\ndie the end":  "the end",
		"close-stdout":                  "Junie",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			besideAnotherTab(t, func(_ *harness.Reins, tab *harness.Tab) {
				pid := tab.Info().PID
				message := tab.AskFails(script)
				require.Contains(t, message, cause)
				require.Less(t, len(message), 16<<10)
				waitGone(t, pid)
			})
		})
	}
}

func TestAnAgentThatIsMerelyRudeFinishesItsTurn(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"junk", "stderr 20000000", "answer-twice", "flood 100000 10", "items 5000"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			besideAnotherTab(t, func(_ *harness.Reins, tab *harness.Tab) {
				require.False(t, tab.Play(script+"\nsay the end").Failed)
				shown := tab.Show()
				require.Equal(t, "the end", strings.TrimSpace(shown.Items[len(shown.Items)-1].Text))
			})
		})
	}
}

func TestAFiftyMegabyteLineIsTakenOrExplained(t *testing.T) {
	t.Parallel()
	besideAnotherTab(t, func(_ *harness.Reins, tab *harness.Tab) {
		tab.Play("outputs 1 50000000")
		shown := tab.Show()
		last := shown.Items[len(shown.Items)-1]
		require.True(t, last.Command == "output 1" || strings.Contains(last.Text, "MiB"), "%s", shown)
	})
}

func TestStopIsForcedOnAnAgentThatIgnoresIt(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"hang", "stream 1000000 500"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			besideAnotherTab(t, func(r *harness.Reins, tab *harness.Tab) {
				pids := spawnGrandchild(t, r, tab)
				tab.Send("ignore-cancel\nthink deaf\n" + script)
				tab.WaitText(transcript.Thought, "deaf")
				tab.Do("stop")
				now := tab.Show().Tab
				require.True(t, now.Stopping || now.State == api.Idle, "Stop shows at once")
				require.Len(t, tab.WaitIdle().Of(transcript.User, transcript.Interrupted), 1)
				waitGone(t, pids...)
			})
		})
	}
}
