package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/internal/api"
	"reins/internal/store"
	"reins/internal/transcript"
)

// tabTurn stores that a tab worked for as long as a turn of a log takes.
func (w *world) tabTurn(tab string, began int64) {
	require.NoError(w.t, w.DB.Exec(w.t.Context(), "INSERT INTO tab_turns VALUES (?, ?, ?)", tab, began, began+5000))
}

func TestTurnsThatATerminalAddsToATabsSessionAreASequel(t *testing.T) {
	const minute = 60_000
	for name, openedAt := range map[string]int64{"begun by the tab": filestest.Start - 1, "adopted": filestest.Start + minute} {
		t.Run(name, func(t *testing.T) {
			w, log := newWorld(t), filestest.NewLog()
			w.tab("tab", "s", openedAt, 1, transcript.Item{ID: "1", Seq: 1, Kind: transcript.User, Status: transcript.Done, Text: "tabword"})
			turn := func(id, prompt string, inTab bool) {
				log.Now += 5 * minute
				if inTab {
					w.tabTurn("tab", log.Now)
				}
				w.session("s", log.Turn(id, prompt, "done"))
				w.importAll()
			}
			turn("1", "tabword", true)
			require.Equal(t, []string{"tab"}, w.ids(api.HistoryQuery{}))
			turn("2", "walrus", false)
			turn("3", "tabword", true)
			turn("4", "narwhal", false)
			want := []string{"user:walrus", "reply:done", "user:narwhal", "reply:done"}
			require.Equal(t, want, w.texts("after-s"))
			require.Equal(t, []string{"after-s"}, w.found("narwhal"))
			require.Equal(t, []string{"tab"}, w.found("tabword"))
			require.Equal(t, "tab", w.detail("after-s").ForkedFrom)
			require.Equal(t, 201, w.inputTokens())

			require.NoError(t, w.Delete(t.Context(), "tab"))
			w.importWith(api.ImportRequest{Reread: true})
			require.Equal(t, want, w.texts("after-s"))
			require.Equal(t, 200, w.inputTokens())
		})
	}
}

func TestARunningTurnIsTheTabsHoweverLongItTakes(t *testing.T) {
	w, log := newWorld(t), filestest.NewLog()
	w.tab("tab", "s", filestest.Start-1, 1)
	ended := w.NoteTurn(t.Context(), api.Tab{ID: "tab", Agent: "junie"})
	log.Now = store.Millis() + 3_600_000
	w.session("s", log.Turn("1", "steering", "done"))
	require.Zero(t, w.importAll().Added)

	ended()
	w.session("s", log.Turn("2", "terminal", "done"))
	w.importAll()
	require.Equal(t, []string{"user:terminal", "reply:done"}, w.texts("after-s"))
}
