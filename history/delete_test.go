package history_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/internal/api"
)

func TestADeletedConversationLeavesNoWordOnDisk(t *testing.T) {
	// The index stores only what a word does not share with the one before, so the mark comes last.
	const mark, lone = "zqzqzq", "vjvjvj"
	w, g, private := newWorld(t), filestest.NewGenerator(1), filestest.NewLog()
	for round := range 12 { // enough for the index to merge, and free pages, before the deletion
		var words strings.Builder
		for i, word := range strings.Fields(g.Text(50 * (round + 1))) {
			fmt.Fprintf(&words, "%s%d%s ", word, i, mark)
		}
		w.session("private", private.Turn(fmt.Sprint(round), words.String(), "done"))
		w.session(fmt.Sprint("other", round), filestest.NewLog().Turn("1", g.Text(2000), "kept"))
		w.importAll()
	}
	w.session("lone", filestest.NewLog().Turn("1", "xq"+lone, "done"))
	w.importWith(api.ImportRequest{Reread: true})
	require.True(t, w.holds(mark))

	require.NoError(t, w.Delete(t.Context(), "private"))
	require.NoError(t, w.Scrub(t.Context()))
	require.Zero(t, strings.Count(w.stored(), mark))
	require.Len(t, w.found("kept"), 12)

	// The index is now a single segment, which a merge could pass over.
	require.True(t, w.holds("xq"+lone))
	require.NoError(t, w.Delete(t.Context(), "lone"))
	require.NoError(t, w.Scrub(t.Context()))
	require.False(t, w.holds(lone))
}

func TestALongConversationIsDeletedWholeEvenIfReinsEndsMeanwhile(t *testing.T) {
	const mark = "zqzqzq"
	for name, begin := range map[string]func(*world) error{
		"undisturbed": func(w *world) error { return w.Delete(t.Context(), "long") },
		"interrupted": func(w *world) error {
			return w.DB.Exec(t.Context(), `INSERT INTO deleted_conversations (id) VALUES ('long');
				DELETE FROM items WHERE conversation = 'long' AND seq < 100`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, long := newWorld(t), filestest.NewLog()
			for turn := range 1200 {
				long.Turn(fmt.Sprint(turn), "shared "+mark, "done")
			}
			for _, id := range []string{"before", "long", "past"} { // their search rows lie on both sides
				log := filestest.NewLog().Turn("1", "shared", "kept")
				if id == "long" {
					log = long
				}
				w.session(id, log)
				w.importAll()
			}

			require.NoError(t, begin(w))
			require.NotContains(t, w.ids(api.HistoryQuery{}), "long")
			require.NoError(t, w.Scrub(t.Context()))
			w.importAll()

			require.False(t, w.holds(mark))
			require.ElementsMatch(t, []string{"before", "past"}, w.found("shared"))
			require.Equal(t, 200, w.inputTokens())
		})
	}
}

// BenchmarkScrub deletes one conversation among 200,000 items.
func BenchmarkScrub(b *testing.B) {
	w := newWorld(b)
	filestest.NewGenerator(1).QuietSessions(w.t, w.home, 2000)
	w.importAll()
	for i := 0; b.Loop(); i++ {
		require.NoError(b, w.Delete(b.Context(), fmt.Sprintf("session-%05d", i)))
		require.NoError(b, w.Scrub(b.Context()))
	}
}
