package transcript

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"reins/internal/store"
)

const (
	// hitsShown is how many of a conversation's matching items get a snippet.
	hitsShown = 3
	// recentHits is as many as can be counted between two key presses. A common word has a hit in most
	// items, and its first pages do not need them all.
	recentHits = 20000
)

// Match is a conversation in which a search found something.
type Match struct {
	// Range is the conversation's number in search_ranges.
	Range   int64
	InTitle bool
	Items   int

	firstKeys [hitsShown]int64
}

// Hit is an item that a search found.
type Hit struct {
	Item    string `json:"item"`
	Seq     int64  `json:"seq"`
	Kind    Kind   `json:"kind"`
	Snippet []Span `json:"snippet"`
}

// Span is a piece of a snippet.
type Span struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty"`
}

// Matches returns the conversations that have an item or a title with every word of the query, which is
// plain text. The best come first: those with the most hits, among the ones that hold the latest recentHits,
// and then among the rest. The rest are left out unless all is set; complete says that none was.
func Matches(ctx context.Context, db *store.DB, query string, all bool) (matches []Match, complete bool, err error) {
	expression, limit := matchExpression(query), recentHits
	if expression == "" {
		return nil, true, nil
	} else if all {
		limit = -1
	}
	// One string is several times faster to fetch than a row for each hit.
	var ids []byte
	if err := db.Read.QueryRowContext(ctx, "SELECT group_concat(id) || ',' FROM (SELECT rowid AS id FROM search(?) ORDER BY rowid DESC LIMIT ?)",
		expression, limit).Scan(&ids); err != nil {
		return nil, false, err
	}
	var id int64
	hits, recent := 0, 0
	for _, digit := range ids {
		if digit != ',' {
			id = 10*id + int64(digit-'0')
			continue
		}
		if len(matches) == 0 || matches[len(matches)-1].Range != id>>keyBits {
			matches = append(matches, Match{Range: id >> keyBits})
		}
		matches[len(matches)-1].add(id & (1<<keyBits - 1))
		if hits, id = hits+1, 0; hits == recentHits {
			recent = len(matches) - 1 // the last may have more hits to come
		}
	}
	for _, part := range [][]Match{matches[:recent], matches[recent:]} {
		slices.SortStableFunc(part, func(a, b Match) int { return cmp.Compare(b.score(), a.score()) })
	}
	if hits == limit {
		return matches[:recent], false, nil
	}
	return matches, true, nil
}

// add takes the keys from the last to the first.
func (m *Match) add(key int64) {
	if key == 0 {
		m.InTitle = true
		return
	}
	m.Items++
	copy(m.firstKeys[1:], m.firstKeys[:])
	m.firstKeys[0] = key
}

// score counts a title as much as several messages.
func (m *Match) score() int {
	const titleWeight = 10
	if m.InTitle {
		return m.Items + titleWeight
	}
	return m.Items
}

// Hits returns the first few items of each match, with the query's words marked, by conversation id.
func Hits(ctx context.Context, db *store.DB, matches []Match, query string) (map[string][]Hit, error) {
	var keys []int64
	for _, match := range matches {
		keys = append(keys, match.firstKeys[:min(match.Items, hitsShown)]...)
	}
	list, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	hits := map[string][]Hit{}
	return hits, store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		var conversation string
		var encoded sql.RawBytes
		var item Item
		if err := rows.Scan(&conversation, &encoded); err != nil {
			return false, err
		}
		err := json.Unmarshal(encoded, &item)
		hits[conversation] = append(hits[conversation], Hit{Item: item.ID, Seq: item.Seq, Kind: item.Kind, Snippet: snippet(item.searchText(), query)})
		return true, err
	}, "SELECT conversation, coalesce(whole, preview) FROM json_each(?) CROSS JOIN items ON items.key = value", string(list))
}
