package history

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"reins/internal/store"
	"reins/internal/transcript"
)

// Delete removes a conversation with its raw copy and attachments, and keeps imports from bringing
// it back. A tab must have left the tab list first. Junie's own files stay as they are.
func (a *Archive) Delete(ctx context.Context, id string) error {
	head, _, err := a.find(ctx, id)
	if err != nil {
		return err
	}
	// A tab's row in the list also stands for the sessions that it adopted, and for their sequels that are not listed.
	ids, err := store.Column[string](ctx, a.DB, `SELECT session_id FROM tab_sessions WHERE conversation = ?1 UNION SELECT ?2 || session_id FROM tab_sessions
		WHERE conversation = ?1 AND NOT EXISTS (SELECT 1 FROM items WHERE items.conversation = ?2 || session_id)`, id, sequelPrefix)
	if err != nil {
		return err
	}
	if ids = append(ids, id); !isSequel(id) {
		ids = append(ids, head.SessionID)
	}
	err = a.DB.Write(ctx, func(tx *sql.Tx) error {
		for _, gone := range ids {
			// A tab goes at once, since half of one could be reopened.
			if _, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO deleted_conversations (id) VALUES (?1);
				DELETE FROM conversations WHERE id = ?1 AND source = 'tab'`, gone); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, gone := range ids {
		if filepath.IsLocal(gone) && gone != "." {
			err = errors.Join(err, os.RemoveAll(filepath.Join(a.Attachments, gone)))
		}
	}
	return errors.Join(err, a.erase(context.WithoutCancel(ctx), ids))
}

// erasures each take a part of an imported conversation, in about a tenth of a second at most. Taking all at once
// would keep every other writer waiting for seconds, and need as much free disk as the conversation fills.
var erasures = []string{
	"DELETE FROM raw_copies WHERE key IN (SELECT key FROM raw_copies WHERE conversation = ? LIMIT 16)",
	"DELETE FROM search WHERE rowid IN (" + transcript.SearchRowsOf + " LIMIT 2000)",
	"DELETE FROM items WHERE key IN (SELECT key FROM items WHERE conversation = ? ORDER BY seq LIMIT 1000)",
	"DELETE FROM conversations WHERE id = ?",
}

// erase removes what is left of conversations that are marked as deleted.
func (a *Archive) erase(ctx context.Context, ids []string) (err error) {
	defer a.Topics.Touch(changedTopic)
	// FTS5 rewrites a part of its index each time a tenth of that has been deleted. Scrub does so once.
	const mergeAt = "INSERT INTO search (search, rank) VALUES ('deletemerge', ?)"
	if err := a.DB.Exec(ctx, mergeAt, 0); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.DB.Exec(context.WithoutCancel(ctx), mergeAt, 10)) }()
	for _, id := range ids {
		for _, statement := range erasures {
			for removed := int64(1); removed > 0; {
				if err := a.DB.Write(ctx, func(tx *sql.Tx) error {
					result, err := tx.ExecContext(ctx, statement, id)
					if err == nil {
						removed, err = result.RowsAffected()
					}
					return err
				}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Scrub takes the words of deleted conversations off the disk: out of the search index, and then out of
// the write-ahead log. SQLite zeroes the pages that this frees. It takes seconds for a large archive,
// so call it at the start too, in case Reins ended meanwhile.
func (a *Archive) Scrub(ctx context.Context) error {
	ids, err := store.Column[string](ctx, a.DB, "SELECT id FROM deleted_conversations WHERE NOT scrubbed")
	if err != nil || len(ids) == 0 {
		return err
	}
	if err := a.erase(ctx, ids); err != nil {
		return err
	}
	a.importing.Lock() // an import would keep adding to what is being merged
	defer a.importing.Unlock()
	if err := transcript.CompactIndex(ctx, a.DB); err != nil {
		return err
	}
	if err := a.DB.EmptyLog(ctx); err != nil {
		return err
	}
	for _, id := range ids {
		if err := a.DB.Exec(ctx, "UPDATE deleted_conversations SET scrubbed = 1 WHERE id = ?", id); err != nil {
			return err
		}
	}
	return nil
}
