package history

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"time"

	"reins/internal/api"
	"reins/internal/store"
	"reins/internal/transcript"
)

// unknown stands for a model or a folder that the agent did not record.
const unknown = "unknown"

type tally map[string]transcript.Usage

func (t tally) add(name string, usage transcript.Usage) {
	name = cmp.Or(name, unknown)
	t[name] = t[name].Plus(usage)
}

// rows returns the dearest first, then those with the most tokens.
func (t tally) rows(makerOf func(string) string) []api.StatsRow {
	rows := make([]api.StatsRow, 0, len(t))
	for _, name := range slices.Sorted(maps.Keys(t)) {
		row := api.StatsRow{Name: name, Usage: t[name]}
		if makerOf != nil {
			row.Maker = makerOf(name)
		}
		rows = append(rows, row)
	}
	tokens := func(u transcript.Usage) int64 { return u.Input + u.CacheRead + u.CacheWrite + u.Output }
	slices.SortStableFunc(rows, func(a, b api.StatsRow) int {
		return cmp.Or(cmp.Compare(b.Usage.Cost, a.Usage.Cost), cmp.Compare(tokens(b.Usage), tokens(a.Usage)))
	})
	return rows
}

// Stats adds up the usage of every conversation, tabs included.
func (a *Archive) Stats(ctx context.Context, filter api.HistoryFilter) (stats api.Stats, err error) {
	args, err := filterArgs(filter)
	if err != nil {
		return stats, err
	}
	days, models, folders, agents := tally{}, tally{}, tally{}, tally{}
	err = store.Each(ctx, a.DB, func(rows *sql.Rows) (bool, error) {
		var s transcript.Spending
		var dir string
		err := rows.Scan(&s.At, &s.Agent, &s.Model, &dir, &s.Input, &s.CacheRead, &s.CacheWrite, &s.Output, &s.Cost)
		stats.Total = stats.Total.Plus(s.Usage)
		days.add(time.UnixMilli(s.At).Format(time.DateOnly), s.Usage)
		models.add(modelName(s.Model), s.Usage)
		folders.add(dir, s.Usage)
		agents.add(s.Agent, s.Usage)
		return true, err
	}, `SELECT at, u.agent, model, dir, input, cache_read, cache_write, output, cost
		FROM conversations c CROSS JOIN usage u ON u.conversation = c.id
		WHERE `+ofSourceAndDir+` AND at >= :from AND at < :to AND (:model = '' OR `+ofModel+`)`, args...)
	stats.Days, stats.Models, stats.Folders, stats.Agents = days.rows(nil), models.rows(modelMaker), folders.rows(nil), agents.rows(agentMaker)
	slices.SortFunc(stats.Days, func(a, b api.StatsRow) int { return strings.Compare(a.Name, b.Name) })
	return stats, err
}
