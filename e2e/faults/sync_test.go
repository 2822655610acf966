package faults

import (
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

func TestQueuedMessagesRunInOrderWithNoClient(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	tab.Send("wait-for go")
	for _, word := range []string{"one", "two", "three"} {
		tab.Send("run echo "+word+" >> order", "--queue")
	}
	r.Write("go", "")
	// Only the disk is watched: no client is connected.
	harness.Until(t, "all three have run", func() bool { return r.Exists("order") && len(r.Read("order")) >= len("one\ntwo\nthree\n") })
	require.Equal(t, "one\ntwo\nthree\n", r.Read("order"))
}

func TestARetriedSendIsOneMessage(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	const text = "wait-for go\nsay once"
	tab.Send(text, "--id", "m1")
	tab.Send(text, "--id", "m1")
	r.Write("go", "")
	tab.WaitIdle()
	tab.Send(text, "--id", "m1")
	r.Restart()
	tab.Send(text, "--id", "m1")
	require.Len(t, tab.WaitIdle().Of(transcript.User), 1)
	require.Equal(t, []string{"say once"}, prompts(r))
}

func TestAQueueIsHeldAfterStopAndRestart(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	tab.Send("think busy\nhang")
	tab.WaitText(transcript.Thought, "busy")
	tab.Send("say later", "--queue")
	tab.Do("stop")
	r.Restart()

	shown := tab.Show()
	require.Equal(t, api.Idle, shown.Tab.State)
	require.True(t, shown.Tab.Paused)
	require.Equal(t, []string{"say later"}, shown.Texts(transcript.User, transcript.Pending))
	require.Equal(t, []string{"hang"}, prompts(r))

	require.NoError(t, r.API().Do(t.Context(), http.MethodPost, api.TabPath(tab.ID, "resume"), nil))
	tab.WaitText(transcript.Reply, "later")
}

// maxPageBytes is about half a second of a slow phone's link.
const maxPageBytes = 128 << 10

func TestPagesAreCappedInBytes(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	require.False(t, tab.Play("outputs 100 5000000").Failed)

	for event, err := range r.API().Events(t.Context(), api.Subscription{Tab: tab.ID}) {
		require.NoError(t, err)
		encoded, err := json.Marshal(event)
		require.NoError(t, err)
		require.Less(t, len(encoded), maxPageBytes)
		if event.Changes != nil {
			require.Equal(t, "output 100", event.Changes.Items[len(event.Changes.Items)-1].Command)
			break
		}
	}
	tools := 0
	for body := range pages(t, r.API(), tab.ID, 0) {
		require.Less(t, body.bytes, maxPageBytes)
		tools += len(harness.Shown{Items: body.Items}.Of(transcript.Tool))
	}
	require.Equal(t, 100, tools)
}

func TestMemoryLevelsOffWhileATabStreams(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	// One client keeps up as well as it can, and one never reads.
	for _, reads := range []bool{true, false} {
		body, err := r.API().Open(t.Context(), http.MethodPost, "/api/events", api.Subscription{Tab: tab.ID})
		require.NoError(t, err)
		defer body.Close()
		if reads {
			go func() { _, _ = io.Copy(io.Discard, body) }()
		}
	}
	require.False(t, tab.Play("flood 10000 10000").Failed)
	_, after100MB := r.Memory()
	require.False(t, tab.Play("flood 40000 10000").Failed)
	_, after500MB := r.Memory()
	t.Logf("peak memory: %.0f MiB after 100 MB, %.0f MiB after 500 MB", after100MB, after500MB)
	// Keeping even a quarter of the last 400 MB would break this.
	require.Less(t, after500MB-after100MB, 100.0)
}
