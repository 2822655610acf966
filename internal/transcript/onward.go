package transcript

import (
	"context"
	"database/sql"

	"reins/internal/store"
)

// OnwardPage is a page for reading forwards, from the start or from a search's hit.
type OnwardPage struct {
	Page
	Next int64 `json:"next" doc:"Where the page after starts; 0 at the end of the transcript"`
}

// PageFrom returns the previews of the items at and after a position.
func PageFrom(ctx context.Context, db *store.DB, conversation string, from int64) (OnwardPage, error) {
	page, size := OnwardPage{Page: Page{Items: []Item{}}}, 0
	const shown = " FROM items WHERE conversation = ?1 AND status != 'removed' AND seq "
	if err := db.Read.QueryRowContext(ctx, "SELECT ?2 * EXISTS (SELECT 1"+shown+"< ?2)", conversation, from).Scan(&page.Before); err != nil {
		return page, err
	}
	err := store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		item, bytes, err := scanItem(rows)
		if size += bytes; earlierPage.isFull(len(page.Items), size) {
			page.Next = item.Seq
			return false, err
		}
		page.Items = append(page.Items, item)
		return true, err
	}, "SELECT preview"+shown+">= ?2 ORDER BY seq", conversation, from)
	return page, err
}

// isFull reports whether a page of so many items has no room for one that brings it to this size.
func (l pageLimit) isFull(items, bytes int) bool {
	return items == l.items || bytes > l.bytes && items > 0
}
