package transcript

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"reins/internal/store"
)

const (
	// hitsShown is how many of a conversation's matching items get a snippet.
	hitsShown = 3
	// A snippet is about two lines on a phone.
	snippetLead, snippetBytes = 40, 160
)

// Match is a conversation in which a search found something.
type Match struct {
	// Range is the conversation's number in search_ranges.
	Range   int64
	InTitle bool
	Items   int

	firstKeys []int64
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

// Matches returns the conversations that have an item or a title with every word of the query, the
// best first. The query is plain text: it has no operators.
func Matches(ctx context.Context, db *store.DB, query string) ([]Match, error) {
	expression := matchExpression(query)
	if expression == "" {
		return nil, nil
	}
	// One string is several times faster to fetch than a row for each hit.
	var ids string
	if err := db.Read.QueryRowContext(ctx, "SELECT coalesce(group_concat(rowid, ' '), '') FROM search(?)", expression).Scan(&ids); err != nil {
		return nil, err
	}
	var matches []Match
	for text := range strings.FieldsSeq(ids) {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 || matches[len(matches)-1].Range != id>>keyBits {
			matches = append(matches, Match{Range: id >> keyBits})
		}
		matches[len(matches)-1].add(id & (1<<keyBits - 1))
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.score(), a.score()) })
	return matches, nil
}

func (m *Match) add(key int64) {
	if key == 0 {
		m.InTitle = true
	} else if m.Items++; m.Items <= hitsShown {
		m.firstKeys = append(m.firstKeys, key)
	}
}

// score counts a title as much as several messages.
func (m *Match) score() int {
	const titleWeight = 10
	if m.InTitle {
		return m.Items + titleWeight
	}
	return m.Items
}

// Hits returns the first few items of the match, with the query's words marked.
func (m *Match) Hits(ctx context.Context, db *store.DB, query string) ([]Hit, error) {
	keys, err := json.Marshal(m.firstKeys)
	if err != nil {
		return nil, err
	}
	return store.Query(ctx, db, func(rows *sql.Rows) (Hit, error) {
		item, _, err := scanItem(rows)
		return Hit{Item: item.ID, Seq: item.Seq, Kind: item.Kind, Snippet: snippet(item.searchText(), query)}, err
	}, "SELECT coalesce(whole, preview) FROM items WHERE key IN (SELECT value FROM json_each(?)) ORDER BY seq", string(keys))
}

// lowerInPlace lowers the case of text without moving any byte.
func lowerInPlace(text string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, text)
}

// needlesIn returns each word of the query as typed where the text has it so, and otherwise in pieces.
func needlesIn(lowered, query string) (needles []string) {
	for word := range strings.FieldsSeq(query) {
		if len(tokensOf(word)) == 0 {
			continue
		}
		for _, pieces := range [][]string{{word}, tokensOf(word), tokensOf(splitHumps(word))} {
			if strings.Contains(lowered, lowerInPlace(pieces[0])) {
				needles = append(needles, strings.Fields(lowerInPlace(strings.Join(pieces, " ")))...)
				break
			}
		}
	}
	return needles
}

func snippet(text, query string) []Span {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
	lowered := lowerInPlace(text)
	needles := needlesIn(lowered, query)
	start := 0
	if len(needles) > 0 {
		longest := slices.MaxFunc(needles, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		start = max(0, strings.Index(lowered, longest)-snippetLead)
	}
	for start > 0 && !utf8.RuneStart(text[start]) {
		start--
	}
	spans := []Span{}
	write := func(piece string, match bool) {
		if last := len(spans) - 1; last >= 0 && spans[last].Match == match {
			spans[last].Text += piece
		} else {
			spans = append(spans, Span{piece, match})
		}
	}
	if start > 0 {
		write("…", false)
	}
	at := start
	for at < min(len(text), start+snippetBytes) {
		_, size := utf8.DecodeRuneInString(text[at:])
		found := slices.IndexFunc(needles, func(needle string) bool { return strings.HasPrefix(lowered[at:], needle) })
		if found >= 0 {
			size = len(needles[found])
		}
		write(text[at:at+size], found >= 0)
		at += size
	}
	if at < len(text) {
		write("…", false)
	}
	return spans
}
