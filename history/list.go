package history

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"reins/internal/api"
	"reins/internal/store"
	"reins/internal/transcript"
)

// Pieces of SQL about a conversation c. An adopted session is listed as its tab, which holds the
// same messages; what it cost before that is added to the tab's usage.
const (
	listed = `(c.source != 'junie-cli' OR c.id NOT IN (SELECT session_id FROM tab_sessions))
		AND EXISTS (SELECT 1 FROM items WHERE conversation = c.id) AND c.id NOT IN (SELECT id FROM deleted_conversations)`
	ownUsage = `usage u WHERE u.conversation IN (SELECT c.id UNION ALL SELECT session_id FROM tab_sessions WHERE conversation = c.id)`
	migrated = `c.source = 'junie-ide' AND c.state ->> 'home' IS NOT NULL`
	// A model goes by its bare name here, and by "<provider>:<name>" in some tabs.
	ofModel        = `(u.model = :model OR substr(u.model, -length(:model) - 1) = ':' || :model)`
	ofSourceAndDir = `(:source IN ('', c.source) OR :source = 'junie' AND c.source != 'tab' OR :source = 'junie-cli' AND ` + migrated + `)
		AND (:dir IN ('', c.dir) OR substr(c.dir, 1, length(:below)) = :below)`
	summary = `c.id, c.source, c.agent, c.session_id, c.title, c.dir, c.created_at, c.updated_at, ` + migrated + `,
		(SELECT json_object('usage', json_object('input', sum(input), 'cacheRead', sum(cache_read), 'cacheWrite', sum(cache_write),
			'output', sum(output), 'cost', total(cost)), 'models', json_group_array(DISTINCT model)) FROM ` + ownUsage + `)`
)

func filterArgs(filter api.HistoryFilter) ([]any, error) {
	from, to, err := period(filter.Since, filter.Until)
	const separator = string(filepath.Separator)
	dir := strings.TrimSuffix(filter.Dir, separator)
	return []any{
		sql.Named("source", filter.Source), sql.Named("dir", dir), sql.Named("below", dir+separator),
		sql.Named("model", filter.Model), sql.Named("from", from), sql.Named("to", to),
	}, err
}

func scanSummary(rows *sql.Rows, more ...any) (c api.Archived, err error) {
	var totals []byte
	if err := rows.Scan(append([]any{&c.ID, &c.Source, &c.Agent, &c.SessionID, &c.Title, &c.Dir, &c.CreatedAt, &c.UpdatedAt, &c.Migrated, &totals}, more...)...); err != nil {
		return c, err
	}
	err = json.Unmarshal(totals, &c)
	c.Models = modelNames(c.Models)
	return c, err
}

const (
	newest = "c.updated_at DESC, c.id"
	// Matches come in this order, so SQLite stops at the end of the page.
	best = "rank"
)

func orderOf(sort, otherwise string) string {
	return cmp.Or(map[string]string{
		"newest": newest,
		"oldest": "c.updated_at, c.id",
		"title":  "c.title COLLATE NOCASE, c.id",
		"cost":   "(SELECT total(cost) FROM " + ownUsage + ") DESC, " + newest,
	}[sort], otherwise)
}

// List returns a page of conversations, tabs included. With text to search for, it returns those that have it.
func (a *Archive) List(ctx context.Context, query api.HistoryQuery) ([]api.Archived, error) {
	if strings.TrimSpace(query.Text) == "" {
		list, _, err := a.page(ctx, query, "(SELECT 0 AS rank) CROSS JOIN conversations c", orderOf(query.Sort, newest))
		return list, err
	}
	if err := transcript.IndexTabs(ctx, a.DB); err != nil {
		return nil, err
	}
	order := orderOf(query.Sort, best)
	list, complete, err := a.search(ctx, query, order, order != best || query.Limit == 0)
	if err == nil && !complete && len(list) < query.Limit {
		list, _, err = a.search(ctx, query, order, true)
	}
	return list, err
}

// search lists among all of a query's matches, or only the recent ones.
func (a *Archive) search(ctx context.Context, query api.HistoryQuery, order string, all bool) (list []api.Archived, complete bool, err error) {
	matches, complete, err := transcript.Matches(ctx, a.DB, query.Text, all)
	if err != nil {
		return nil, false, err
	}
	numbers := make([]string, len(matches))
	for i, match := range matches {
		numbers[i] = strconv.FormatInt(match.Range, 10)
	}
	list, ranks, err := a.page(ctx, query, `(SELECT rowid AS rank, value FROM json_each(:ranges))
		CROSS JOIN search_ranges r ON r.number = value CROSS JOIN conversations c ON c.id = r.conversation`,
		order, sql.Named("ranges", "["+strings.Join(numbers, ",")+"]"))
	if err != nil {
		return nil, false, err
	}
	shown := make([]transcript.Match, len(list))
	for i, rank := range ranks {
		shown[i] = matches[rank]
	}
	hits, err := transcript.Hits(ctx, a.DB, shown, query.Text)
	for i := range list {
		list[i].Matches, list[i].Hits = shown[i].Items, hits[list[i].ID]
	}
	return list, complete, err
}

// page filters and sorts the conversations c of a FROM clause, which also gives each a rank.
func (a *Archive) page(ctx context.Context, query api.HistoryQuery, from, order string, args ...any) (list []api.Archived, ranks []int, err error) {
	filter, err := filterArgs(query.HistoryFilter)
	if err != nil {
		return nil, nil, err
	}
	// The inner query picks the page, so that usage is added up for that alone.
	list, err = store.Query(ctx, a.DB, func(rows *sql.Rows) (api.Archived, error) {
		ranks = append(ranks, 0)
		return scanSummary(rows, &ranks[len(ranks)-1])
	}, `SELECT `+summary+`, rank FROM (
			SELECT c.id AS picked, rank FROM `+from+`
			WHERE `+ofSourceAndDir+` AND c.updated_at >= :from AND c.created_at < :to AND `+listed+`
				AND (:model = '' OR EXISTS (SELECT 1 FROM `+ownUsage+` AND `+ofModel+`))
			ORDER BY `+order+` LIMIT :limit OFFSET :offset
		) JOIN conversations c ON c.id = picked ORDER BY `+order,
		slices.Concat(args, filter, []any{sql.Named("limit", cmp.Or(query.Limit, -1)), sql.Named("offset", query.Offset)})...)
	return list, ranks, err
}
