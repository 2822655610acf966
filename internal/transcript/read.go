package transcript

import (
	"context"
	"database/sql"
	"encoding/json"
	"iter"
	"math"
	"slices"

	"reins/internal/fault"
	"reins/internal/store"
)

// Pages are capped in bytes as well as items. The last page is one screenful, since
// the user waits for it; earlier ones load ahead of the scrolling.
var (
	lastPage    = pageLimit{items: 24, bytes: 6 << 10}
	earlierPage = pageLimit{items: 40, bytes: 32 << 10}
)

// walkBytes is how much a walk reads at once.
const walkBytes = 256 << 10

type pageLimit struct{ items, bytes int }

// Page is a run of items, oldest first.
type Page struct {
	Items  []Item `json:"items"`
	Before int64  `json:"before" doc:"Pass this to get the page before; 0 at the start of the transcript"`
}

// Conversations returns those of one source, most recently changed first.
func Conversations(ctx context.Context, db *store.DB, source string) ([]Conversation, error) {
	return store.Query(ctx, db, func(rows *sql.Rows) (c Conversation, err error) {
		err = rows.Scan(&c.ID, &c.Source, &c.Agent, &c.SessionID, &c.Title, &c.Dir, &c.CreatedAt, &c.UpdatedAt, &c.State)
		return c, err
	}, "SELECT * FROM conversations WHERE source = ? ORDER BY updated_at DESC", source)
}

// PageBefore returns the previews of the items before a position, or of the last ones if it is 0.
func PageBefore(ctx context.Context, db *store.DB, conversation string, before int64) (Page, error) {
	limit := earlierPage
	if before == 0 {
		before, limit = math.MaxInt64, lastPage
	}
	page, size := Page{Items: []Item{}}, 0
	err := store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		item, bytes, err := scanItem(rows)
		if size += bytes; limit.isFull(len(page.Items), size) {
			page.Before = page.Items[len(page.Items)-1].Seq
			return false, err
		}
		page.Items = append(page.Items, item)
		return true, err
	}, "SELECT preview FROM items WHERE conversation = ? AND seq < ? AND status != 'removed' ORDER BY seq DESC", conversation, before)
	slices.Reverse(page.Items)
	return page, err
}

// Find returns one item in full.
func Find(ctx context.Context, db *store.DB, conversation, id string) (Item, error) {
	item, found, err := lookUp(ctx, db, conversation, id)
	if err == nil && (!found || item.Status == removed) {
		err = fault.NotFound("there is no item %q in this conversation", id)
	}
	return item, err
}

func lookUp(ctx context.Context, db *store.DB, conversation, id string) (item Item, found bool, err error) {
	items, err := queryItems(ctx, db, "SELECT coalesce(whole, preview) FROM items WHERE conversation = ? AND id = ?", conversation, id)
	if err != nil || len(items) == 0 {
		return Item{}, false, err
	}
	return items[0], true, nil
}

// All yields every item after a position, in full and in order. It holds no connection
// while the caller works, so a slow reader keeps no one waiting.
func All(ctx context.Context, db *store.DB, conversation string, after int64) iter.Seq2[Item, error] {
	return walk(ctx, db, conversation, after,
		"SELECT coalesce(whole, preview) FROM items WHERE conversation = ? AND seq > ? AND status != 'removed' ORDER BY seq")
}

// Backward yields the previews of every item, newest first.
func Backward(ctx context.Context, db *store.DB, conversation string) iter.Seq2[Item, error] {
	return walk(ctx, db, conversation, math.MaxInt64,
		"SELECT preview FROM items WHERE conversation = ? AND seq < ? AND status != 'removed' ORDER BY seq DESC")
}

func walk(ctx context.Context, db *store.DB, conversation string, from int64, query string) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		for {
			var items []Item
			size := 0
			err := store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
				item, bytes, err := scanItem(rows)
				items, size = append(items, item), size+bytes
				return size < walkBytes, err
			}, query, conversation, from)
			if err != nil {
				yield(Item{}, err)
			}
			if err != nil || len(items) == 0 {
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
				from = item.Seq
			}
		}
	}
}

func queryItems(ctx context.Context, db *store.DB, query string, args ...any) ([]Item, error) {
	return store.Query(ctx, db, func(rows *sql.Rows) (Item, error) {
		item, _, err := scanItem(rows)
		return item, err
	}, query, args...)
}

func scanItem(rows *sql.Rows) (item Item, size int, err error) {
	var encoded sql.RawBytes
	if err := rows.Scan(&encoded); err != nil {
		return item, 0, err
	}
	err = json.Unmarshal(encoded, &item)
	return item, len(encoded), err
}
