package history

import (
	"context"
	"database/sql"
	"log/slog"
	"math"
	"slices"
	"strings"

	"reins/internal/api"
	"reins/internal/store"
)

// A sequel is the conversation of the turns that a terminal added to a tab's session. The tab has not
// seen them, and Junie's log does not say where a turn came from, so they are told apart by time.
const (
	sequelPrefix = "after-"
	// logLagMillis is how late Junie may log a turn that was stopped at once, or the lines that a fork copies.
	logLagMillis = 3000
	// crashedTurnMillis is how long after a turn that never ended its prompt may have reached a starting Junie.
	crashedTurnMillis = 60_000
)

// turn names a time at which a tab had Junie at work. A side question can overlap another.
type turn struct {
	tab   string
	began int64
}

func isSequel(id string) bool { return strings.HasPrefix(id, sequelPrefix) }

// NoteTurn records that a tab has its agent at work, until the returned function is called.
func (a *Archive) NoteTurn(ctx context.Context, tab api.Tab) (ended func()) {
	if tab.Agent != junie {
		return func() {}
	}
	began := store.Millis()
	note := func(end *int64) {
		if err := a.DB.Exec(context.WithoutCancel(ctx), "INSERT OR REPLACE INTO tab_turns VALUES (?, ?, ?)", tab.ID, began, end); err != nil {
			slog.Warn("History may take a tab's turn for a terminal's", "tab", tab.ID, "cause", err)
		}
	}
	a.turns.Store(turn{tab.ID, began}, true)
	note(nil)
	return func() {
		note(new(store.Millis()))
		a.turns.Delete(turn{tab.ID, began})
	}
}

// outsideTabs returns a test of whether a turn of the unit's session began in no tab, and after one took the session.
func (c *conversion) outsideTabs(ctx context.Context) (func(began int64) bool, error) {
	// Noted first: a turn that ends meanwhile then has its end in the table.
	running := map[any]bool{}
	c.turns.Range(func(key, _ any) bool { running[key] = true; return true })
	turns, err := store.Query(ctx, c.DB, func(rows *sql.Rows) (span [2]int64, err error) {
		var tab string
		err = rows.Scan(&tab, &span[0], &span[1])
		if running[turn{tab, span[0]}] {
			span[1] = math.MaxInt64
		}
		return span, err
	}, "SELECT conversation, began, coalesce(ended + ?, began + ?) FROM tab_turns JOIN tab_sessions USING (conversation) WHERE session_id = ?",
		logLagMillis, crashedTurnMillis, c.session.ID)
	taken := max(c.adopted[c.session.ID], c.session.CreatedAt+logLagMillis)
	return func(began int64) bool {
		return began > taken && !slices.ContainsFunc(turns, func(span [2]int64) bool { return span[0] <= began && began <= span[1] })
	}, err
}
