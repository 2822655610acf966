package history

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"path/filepath"
	"strings"

	"reins/internal/api"
	"reins/internal/store"
	"reins/internal/transcript"
)

// Pieces of SQL about a conversation c. An adopted session is listed as its tab, which holds the
// same messages; what it cost before that is added to the tab's usage.
const (
	listed = `(c.source != 'junie-cli' OR c.id NOT IN (SELECT session_id FROM tab_sessions))
		AND EXISTS (SELECT 1 FROM items WHERE conversation = c.id)`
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

func orderOf(query api.HistoryQuery) string {
	const newest = "c.updated_at DESC, c.id"
	switch cmp.Or(query.Sort, "best") {
	case "oldest":
		return "c.updated_at, c.id"
	case "title":
		return "c.title COLLATE NOCASE, c.id"
	case "cost":
		return "(SELECT total(cost) FROM " + ownUsage + ") DESC, " + newest
	case "best":
		return "rank, " + newest
	}
	return newest
}

// List returns a page of conversations, tabs included. With text to search for, it returns those that have it.
func (a *Archive) List(ctx context.Context, query api.HistoryQuery) ([]api.Archived, error) {
	args, err := filterArgs(query.HistoryFilter)
	if err != nil {
		return nil, err
	}
	from := "(SELECT 0 AS rank) CROSS JOIN conversations c"
	var matches []transcript.Match
	if strings.TrimSpace(query.Text) != "" {
		var ranges []byte
		if matches, ranges, err = a.search(ctx, query.Text); err != nil {
			return nil, err
		}
		args = append(args, sql.Named("ranges", string(ranges)))
		from = `(SELECT key AS rank, value FROM json_each(:ranges)) CROSS JOIN search_ranges r ON r.number = value
			CROSS JOIN conversations c ON c.id = r.conversation`
	}
	order := orderOf(query)
	var ranks []int
	// The inner query picks the page, so that usage is added up for that alone.
	list, err := store.Query(ctx, a.DB, func(rows *sql.Rows) (api.Archived, error) {
		var rank int
		c, err := scanSummary(rows, &rank)
		ranks = append(ranks, rank)
		return c, err
	}, `SELECT `+summary+`, rank FROM (
			SELECT c.id AS picked, rank FROM `+from+`
			WHERE `+ofSourceAndDir+` AND c.updated_at >= :from AND c.created_at < :to AND `+listed+`
				AND (:model = '' OR EXISTS (SELECT 1 FROM `+ownUsage+` AND `+ofModel+`))
			ORDER BY `+order+` LIMIT :limit OFFSET :offset
		) JOIN conversations c ON c.id = picked ORDER BY `+order,
		append(args, sql.Named("limit", cmp.Or(query.Limit, -1)), sql.Named("offset", query.Offset))...)
	for i := 0; err == nil && len(matches) > 0 && i < len(list); i++ {
		match := &matches[ranks[i]]
		list[i].Matches = match.Items
		list[i].Hits, err = match.Hits(ctx, a.DB, query.Text)
	}
	return list, err
}

// search returns the matches, and their range numbers as a JSON array.
func (a *Archive) search(ctx context.Context, text string) ([]transcript.Match, []byte, error) {
	if err := transcript.IndexTabs(ctx, a.DB); err != nil {
		return nil, nil, err
	}
	matches, err := transcript.Matches(ctx, a.DB, text)
	if err != nil {
		return nil, nil, err
	}
	numbers := make([]int64, len(matches))
	for i, match := range matches {
		numbers[i] = match.Range
	}
	ranges, err := json.Marshal(numbers)
	return matches, ranges, err
}
