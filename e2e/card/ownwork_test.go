package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

// goneOn returns a tab whose turn is over, and whose real Claude has then begun a script by itself.
func goneOn(t *testing.T, script string) (*harness.Reins, *harness.Tab) {
	r := harness.Start(t, "claude")
	tab := r.NewTab("claude", "--level", "full")
	require.Equal(t, "Waiting.", tab.Ask("background until test -e go; do sleep 0.05; done\n"+script))
	tab.WaitIdle()
	require.NoError(t, r.API().Do(t.Context(), http.MethodPost, api.TabPath(tab.ID, "seen"), nil))
	r.Write("go", "")
	return r, tab
}

func TestWorkBetweenTurnsShowsAsOneReplyAndEnds(t *testing.T) {
	t.Parallel()
	r, tab := goneOn(t, "stream 3\nrun until test -e finish; do sleep 0.05; done\nstream 2")
	tab.WaitItem(transcript.Tool, transcript.Running)
	require.Equal(t, api.Working, tab.Show().Tab.State)
	r.Write("finish", "")
	shown := tab.WaitIdle()
	require.Equal(t, []string{"Waiting.", "w1 w2 w3", "w1 w2"}, shown.Texts(transcript.Reply, transcript.Done))
	require.Len(t, shown.Of(transcript.Tool, transcript.Done), 2)
	require.True(t, shown.Tab.Unread)
	require.Equal(t, "Next.", tab.Ask("say Next."))
}

func TestAMessageWaitsForWorkBetweenTurns(t *testing.T) {
	t.Parallel()
	r, tab := goneOn(t, "run until test -e finish; do sleep 0.05; done\nsay Done alone.")
	tab.WaitItem(transcript.Tool, transcript.Running)
	tab.Send("say Next.")
	require.Len(t, tab.Show().Of(transcript.User, transcript.Pending), 1)
	r.Write("finish", "")
	tab.WaitText(transcript.Reply, "Next.")
	shown := tab.WaitIdle()
	require.Equal(t, []string{"Waiting.", "Done alone.", "Next."}, shown.Texts(transcript.Reply))
	require.Len(t, shown.Of(transcript.Tool, transcript.Done), 2)
}

func TestStopEndsWorkBetweenTurns(t *testing.T) {
	t.Parallel()
	r, tab := goneOn(t, "run echo $$ > pid; exec sleep 1000")
	tab.WaitItem(transcript.Tool, transcript.Running)
	var pid int
	harness.Until(t, "the command runs", func() bool {
		if r.Exists("pid") {
			_, _ = fmt.Sscan(r.Read("pid"), &pid)
		}
		return pid > 0
	})
	tab.Do("stop")
	require.Empty(t, tab.WaitIdle().Of(transcript.Tool, transcript.Running))
	harness.Until(t, "the command has ended", func() bool { return !harness.Alive(pid) })
	require.Equal(t, "Next.", tab.Ask("say Next."))
}
