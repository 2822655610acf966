package faults

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

// sender keeps one tab busy, and remembers what Reins acknowledged.
type sender struct {
	tab          *harness.Tab
	next         int
	acknowledged []string
}

// sendUntilKilled starts by retrying the message that the last crash left unanswered.
func (s *sender) sendUntilKilled(t *testing.T, client *api.Client) {
	_ = client.Do(t.Context(), http.MethodPost, api.TabPath(s.tab.ID, "resume"), nil)
	for ; ; s.next++ {
		id := fmt.Sprintf("%s-%d", s.tab.ID, s.next)
		message := api.Message{ID: id, Text: "stream 10 1000\nrun echo hi\nsay " + id, Queue: s.next%2 == 0}
		if client.Do(t.Context(), http.MethodPost, api.TabPath(s.tab.ID, "messages"), message) != nil {
			return
		}
		s.acknowledged = append(s.acknowledged, id)
		// This paces the load; nothing is waited for.
		time.Sleep(40 * time.Millisecond)
	}
}

func TestNothingIsLostOrRepeatedWhenReinsIsKilled(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	settings := filepath.Join(r.JunieHome, "settings.json")
	r.Write(settings, `{"braveMode":"on","selectedTheme":"dark"}`)
	r.Serve()
	senders := []*sender{{tab: fullTab(r)}, {tab: r.NewTab("junie", "--level", "auto")}}
	moments, ended := random(0), 0

	for round := range scaled(12, 200) {
		var busy sync.WaitGroup
		for _, s := range senders {
			busy.Go(func() { s.sendUntilKilled(t, r.API()) })
		}
		time.Sleep(time.Duration(moments.Int64N(int64(500 * time.Millisecond))))
		r.Kill()
		busy.Wait()
		r.Restart()

		// Older pids may belong to other programs by now.
		for _, record := range r.JunieLog("argv")[ended:] {
			waitGone(t, int(record.Get("pid").Int()))
			ended++
		}
		harness.Until(t, fmt.Sprint("brave mode is the user's own again, in round ", round), func() bool {
			return gjson.Get(r.Read(settings), "braveMode").Str == "on"
		})
		for _, s := range senders {
			requireRecovered(t, s)
		}
	}
	// The last turns show that the tabs still work, however little the kills let through.
	for _, s := range senders {
		require.NoError(t, r.API().Do(t.Context(), http.MethodPost, api.TabPath(s.tab.ID, "resume"), nil))
		require.False(t, s.tab.Play("say alive "+s.tab.ID).Failed)
	}
	delivered := map[string]int{}
	for _, prompt := range prompts(r) {
		delivered[prompt]++
		require.Equal(t, 1, delivered[prompt], "%q reached the agent twice", prompt)
	}
	for _, s := range senders {
		for _, message := range s.tab.Show().Of(transcript.User, transcript.Done) {
			if message.Text != "say alive "+s.tab.ID {
				require.Contains(t, delivered, "say "+message.ID, "a message is marked done, but never reached the agent")
			}
		}
	}
	r.Quit()
	require.JSONEq(t, `{"braveMode":"on","selectedTheme":"dark"}`, r.Read(settings))
	require.Equal(t, "ok", queryDatabase(t, r, "PRAGMA integrity_check"))
	t.Logf("%d messages reached the agents", len(delivered))
}

func requireRecovered(t *testing.T, s *sender) {
	t.Helper()
	shown := s.tab.Show()
	require.Equal(t, api.Idle, shown.Tab.State)
	held := map[string]bool{}
	for _, item := range shown.Items {
		held[item.ID] = true
		require.NotEqual(t, transcript.Running, item.Status, "%+v", item)
	}
	for _, id := range s.acknowledged {
		require.True(t, held[id], "the acknowledged message %s is lost", id)
	}
}

func databasePath(r *harness.Reins) string { return filepath.Join(r.Data, "reins.db") }

func queryDatabase(t *testing.T, r *harness.Reins, query string) (value string) {
	t.Helper()
	db, err := sql.Open("sqlite", databasePath(r)+"?_pragma=busy_timeout(60000)")
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.QueryRow(query).Scan(&value))
	return value
}

func TestStreamedTextSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	tab.Send("stream 3\nhang")
	harness.Until(t, "the text is on disk", func() bool {
		return queryDatabase(t, r, "SELECT count(*) FROM items WHERE preview LIKE '%w1 w2 w3%'") == "1"
	})
	r.Kill()
	r.Restart()
	shown := tab.Show()
	require.Equal(t, []string{"w1 w2 w3"}, shown.Texts(transcript.Reply))
	require.Len(t, shown.Of(transcript.User, transcript.Interrupted), 1)
	require.Equal(t, []string{"hang"}, prompts(r))
}
