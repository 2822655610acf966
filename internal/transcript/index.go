package transcript

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"reins/internal/store"
)

const (
	// keyBits is how much of a search row's id is its item's key. The schema has the same number.
	keyBits = 36
	// indexBytes bounds one transaction of IndexTabs, so that streaming tabs never wait long to write.
	indexBytes = 256 << 10
	// mergePages bounds one of CompactIndex, for the same reason.
	mergePages = 200
)

// SearchRowsOf selects the ids of the search rows of the conversation that is its one argument.
var SearchRowsOf = fmt.Sprintf(`SELECT s.rowid FROM search_ranges CROSS JOIN search s
	WHERE conversation = ? AND s.rowid >= number << %[1]d AND s.rowid < (number + 1) << %[1]d`, keyBits)

// Documents are the searchable texts of one conversation, by item id. The title's id is empty.
type Documents struct {
	Conversation string
	Texts        map[string]string
}

// Documents prepares the batch for Index. It needs no database, so it can run beside the writer.
func (b Batch) Documents() Documents {
	texts := make(map[string]string, len(b.Items)+1)
	texts[""] = indexTerms(b.Conversation.Title + "\n" + b.Conversation.Dir)
	for _, item := range b.Items {
		if item.Status == removed {
			item = Item{ID: item.ID}
		}
		texts[item.ID] = indexTerms(item.searchText())
	}
	return Documents{b.Conversation.ID, texts}
}

// Bytes returns how much text there is to index.
func (d Documents) Bytes() (bytes int) {
	for _, text := range d.Texts {
		bytes += len(text)
	}
	return bytes
}

// Index makes saved items searchable. Call it last in a transaction, and once: FTS5 writes out
// a segment whenever another statement intervenes or a row id is not above the last.
func Index(ctx context.Context, tx *store.Statements, all ...Documents) error {
	rows := map[int64]string{}
	for _, documents := range all {
		if err := documents.addRows(ctx, tx, rows); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		if err := tx.Exec(ctx, "INSERT OR REPLACE INTO search (rowid, text) VALUES (?, ?)", id, rows[id]); err != nil {
			return err
		}
	}
	return nil
}

func (d Documents) addRows(ctx context.Context, tx *store.Statements, rows map[int64]string) error {
	if err := tx.Exec(ctx, "INSERT OR IGNORE INTO search_ranges (conversation) SELECT id FROM conversations WHERE id = ?", d.Conversation); err != nil {
		return err
	}
	ids := slices.Collect(maps.Keys(d.Texts))
	list, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	return tx.Each(ctx, func(keys *sql.Rows) error {
		var at, id int64
		err := keys.Scan(&at, &id)
		rows[id] = d.Texts[ids[at]]
		return err
	}, `SELECT wanted.key, (number << ?3) + coalesce(items.key, 0)
		FROM search_ranges, json_each(?2) AS wanted LEFT JOIN items ON items.conversation = ?1 AND items.id = wanted.value
		WHERE search_ranges.conversation = ?1 AND (items.key IS NOT NULL OR wanted.value = '')`, d.Conversation, string(list), keyBits)
}

// CompactIndex writes the index anew without the words of deleted rows. FTS5 only marks those, and its
// secure-delete option needs their text, which this index does not hold.
func CompactIndex(ctx context.Context, db *store.DB) error {
	// A negative count begins a merge of every segment, and a positive one goes on with it.
	for pages, changes := -mergePages, 2; changes >= 2; pages = mergePages {
		if err := db.Write(ctx, func(tx *sql.Tx) error {
			var before int
			if err := tx.QueryRowContext(ctx, "SELECT total_changes()").Scan(&before); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, "INSERT INTO search (search, rank) VALUES ('merge', ?)", pages); err != nil {
				return err
			}
			// FTS5 shows that it had work to do by making two changes or more.
			return tx.QueryRowContext(ctx, "SELECT total_changes() - ?", before).Scan(&changes)
		}); err != nil {
			return err
		}
	}
	return nil
}

// staleTab is a tab with the points up to which it is indexed, and those it has reached.
type staleTab struct {
	head                     Conversation
	rev, seq, nowRev, nowSeq int64
}

// IndexTabs brings the index up to date with the finished items of every tab. It runs before
// a search and at no other time, so streaming never pays for the index.
func IndexTabs(ctx context.Context, db *store.DB) error {
	stale, err := store.Query(ctx, db, func(rows *sql.Rows) (t staleTab, err error) {
		err = rows.Scan(&t.head.ID, &t.head.Title, &t.head.Dir, &t.rev, &t.seq, &t.nowRev, &t.nowSeq)
		return t, err
	}, `SELECT c.id, c.title, c.dir, coalesce(r.rev, 0), coalesce(r.seq, 0),
			(SELECT coalesce(max(rev), 0) FROM items WHERE conversation = c.id AND rev > 0) AS now_rev,
			(SELECT coalesce(max(seq), 0) FROM items WHERE conversation = c.id) AS now_seq
		FROM conversations c LEFT JOIN search_ranges r ON r.conversation = c.id
		WHERE c.source = ? AND (r.title IS NOT c.title OR now_rev > r.rev OR now_seq > r.seq)`, SourceTab)
	for _, tab := range stale {
		if err == nil {
			err = tab.index(ctx, db)
		}
	}
	return err
}

func (t staleTab) index(ctx context.Context, db *store.DB) error {
	for after, more := int64(0), true; more; {
		batch, size := Batch{Conversation: t.head}, 0
		// An adopted or copied item has a position but no revision.
		if err := store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
			item, bytes, err := scanItem(rows)
			batch.Items, size, after = append(batch.Items, item), size+bytes, item.Seq
			return size < indexBytes, err
		}, `SELECT coalesce(whole, preview) FROM items WHERE conversation = ?1 AND (rev > ?2 OR seq > ?3) AND seq > ?4
			AND status NOT IN ('pending', 'running') ORDER BY seq`, t.head.ID, t.rev, t.seq, after); err != nil {
			return err
		}
		documents := batch.Documents()
		more = size >= indexBytes
		if err := db.Write(ctx, func(tx *sql.Tx) error {
			if err := Index(ctx, store.Reusing(tx), documents); err != nil || more {
				return err
			}
			_, err := tx.ExecContext(ctx, "UPDATE search_ranges SET rev = ?, seq = ?, title = ? WHERE conversation = ?", t.nowRev, t.nowSeq, t.head.Title, t.head.ID)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
