package transcript_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/internal/seeded"
	"reins/internal/store"
	"reins/internal/transcript"
)

func openDB(t *testing.T) *store.DB {
	t.Helper()
	db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// client keeps a copy of a transcript, as the page does.
type client struct {
	follower    *transcript.Follower
	rev, before int64
	items       map[string]transcript.Item
}

func (c *client) sync(t *rapid.T) {
	changes, err := c.follower.Next(t.Context())
	require.NoError(t, err)
	if changes == nil {
		return
	}
	if c.rev = changes.Rev; changes.Reset {
		c.items, c.before = map[string]transcript.Item{}, changes.Before
	}
	for _, item := range changes.Items {
		c.items[item.ID] = item
	}
	for _, added := range changes.Appends {
		item, held := c.items[added.ID]
		require.True(t, held, "an append names an item that was never sent")
		item.Text += added.Text
		c.items[added.ID] = item
	}
	for _, id := range changes.Removed {
		delete(c.items, id)
	}
}

func inOrder(items map[string]transcript.Item) []transcript.Item {
	return slices.SortedFunc(maps.Values(items), func(a, b transcript.Item) int { return cmp.Compare(a.Seq, b.Seq) })
}

// world is a live conversation, what it should hold, and clients that read it at their own pace.
type world struct {
	live    *transcript.Live
	truth   map[string]transcript.Item
	clients []*client
	made    int
}

func (w *world) put(item transcript.Item) { w.truth[item.ID] = w.live.Put(item) }

func (w *world) add(status transcript.Status) {
	w.made++
	w.put(transcript.Item{ID: fmt.Sprint("item-", w.made), Kind: transcript.Reply, Status: status, Text: "start "})
}

func (w *world) pick(t *rapid.T, open bool) transcript.Item {
	items := slices.DeleteFunc(inOrder(w.truth), func(item transcript.Item) bool { return item.Status.Open() != open })
	if len(items) == 0 {
		t.Skip()
	}
	return items[rapid.IntRange(0, len(items)-1).Draw(t, "item")]
}

func (w *world) actions() map[string]func(*rapid.T) {
	anyClient := func(t *rapid.T) *client { return w.clients[rapid.IntRange(0, len(w.clients)-1).Draw(t, "client")] }
	return map[string]func(*rapid.T){
		"begin": func(*rapid.T) { w.add(transcript.Running) },
		"burst": func(t *rapid.T) {
			for range rapid.SampledFrom([]int{1, 40, 210}).Draw(t, "count") {
				w.add(transcript.Done)
			}
		},
		"append": func(t *rapid.T) {
			item, text := w.pick(t, true), rapid.StringN(1, 5, -1).Draw(t, "text")
			w.live.Append(item.ID, text)
			item.Text += text
			w.truth[item.ID] = item
		},
		"finish": func(t *rapid.T) {
			item := w.pick(t, true)
			item.Status = transcript.Done
			w.put(item)
		},
		"move to the end": func(t *rapid.T) {
			item := w.pick(t, false)
			item.Seq, item.Status = 0, transcript.Running
			item, err := w.live.PutDurably(item)
			require.NoError(t, err)
			w.truth[item.ID] = item
		},
		"remove": func(t *rapid.T) {
			item := w.pick(t, true)
			require.NoError(t, w.live.Remove(item))
			delete(w.truth, item.ID)
		},
		"rewind": func(t *rapid.T) {
			from := w.pick(t, false).Seq
			// A removal that is undone leaves no trace.
			rev, err := w.live.RemoveFrom(1)
			require.NoError(t, err)
			require.NoError(t, w.live.BringBack(rev))
			_, err = w.live.RemoveFrom(from)
			require.NoError(t, err)
			maps.DeleteFunc(w.truth, func(_ string, item transcript.Item) bool { return item.Seq >= from && !item.Status.Open() })
		},
		"save":      func(t *rapid.T) { require.NoError(t, w.live.Flush()) },
		"sync":      func(t *rapid.T) { anyClient(t).sync(t) },
		"reconnect": func(t *rapid.T) { c := anyClient(t); c.follower = w.live.Follow(c.rev, false) },
	}
}

func TestEveryClientEndsWithExactlyTheTranscript(t *testing.T) {
	db, runs := openDB(t), 0
	seeded.Check(t, 40, func(t *rapid.T) {
		runs++
		id := fmt.Sprint("conversation-", runs)
		live, _, err := transcript.OpenLive(t.Context(), db, transcript.Conversation{ID: id})
		require.NoError(t, err)
		w := &world{live: live, truth: map[string]transcript.Item{}}
		for range 3 {
			w.clients = append(w.clients, &client{follower: live.Follow(0, false)})
		}
		t.Repeat(w.actions())
		require.NoError(t, live.Flush())
		for _, c := range w.clients {
			for c.sync(t); c.before != 0; {
				page, err := transcript.PageBefore(t.Context(), db, id, c.before)
				require.NoError(t, err)
				for _, item := range page.Items {
					c.items[item.ID] = item
				}
				c.before = page.Before
			}
			require.Equal(t, inOrder(w.truth), inOrder(c.items))
		}
	})
}

func TestPagesAreCappedInBytesAndWholeItemsKept(t *testing.T) {
	db := openDB(t)
	live, _, err := transcript.OpenLive(t.Context(), db, transcript.Conversation{ID: "c"})
	require.NoError(t, err)
	output := strings.Repeat("é", 50_000) + "the end"
	for i := range 40 {
		live.Put(transcript.Item{ID: fmt.Sprint(i), Kind: transcript.Tool, Status: transcript.Done, Output: output})
	}
	first, err := live.Follow(0, false).Next(t.Context())
	require.NoError(t, err)
	require.Less(t, len(first.Items), 12)
	last := first.Items[len(first.Items)-1]
	require.True(t, last.Clipped)
	require.True(t, strings.HasSuffix(output, last.Output))
	whole, err := transcript.Find(t.Context(), db, "c", last.ID)
	require.NoError(t, err)
	require.Equal(t, output, whole.Output)
}

func TestARequestIsNeverClippedWhileItAwaitsAnAnswer(t *testing.T) {
	request := transcript.Item{Kind: transcript.Approval, Status: transcript.Pending, Input: strings.Repeat("x", 100_000)}
	require.Equal(t, request, request.Preview())
}

func TestAGrowingOutputCountsOnceAgainstTheDisk(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
	require.NoError(t, err)
	live, _, err := transcript.OpenLive(t.Context(), db, transcript.Conversation{ID: "c"})
	require.NoError(t, err)
	require.NoError(t, db.Close())
	command := transcript.Item{ID: "command", Kind: transcript.Tool, Status: transcript.Running}
	backloggedAfter := func(updates, bytes int) bool {
		for range updates {
			command.Output += strings.Repeat("x", bytes)
			command = live.Put(command)
		}
		require.Error(t, live.Flush())
		return live.Backlogged()
	}
	require.False(t, backloggedAfter(100, 10<<10), "1 MB of output must not hold the agent back")
	require.True(t, backloggedAfter(2, 10<<20))
}

func TestSavingAGrowingOutputWritesLittleMoreThanWhatIsNew(t *testing.T) {
	const saves, start = 100, 1 << 20
	path := filepath.Join(t.TempDir(), "reins.db")
	db, err := store.Open(path)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Exec(t.Context(), "PRAGMA wal_autocheckpoint = 0")) // so the log holds every page written
	live, _, err := transcript.OpenLive(t.Context(), db, transcript.Conversation{ID: "c"})
	require.NoError(t, err)
	command := transcript.Item{ID: "command", Kind: transcript.Tool, Status: transcript.Running, Output: strings.Repeat("0123456\n", start/8)}
	for save := range saves {
		command.Output += strings.Repeat("\"line\"\n", save)
		command = live.Put(command)
		require.NoError(t, live.Flush())
	}
	log, err := os.Stat(path + "-wal")
	require.NoError(t, err)
	require.Less(t, log.Size(), int64(saves*start/10))

	_, open, err := transcript.OpenLive(t.Context(), db, transcript.Conversation{ID: "c"})
	require.NoError(t, err)
	require.Equal(t, []transcript.Item{command}, open)
}
