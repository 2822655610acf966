package history

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"reins/agents/junie/files"
	"reins/internal/store"
	"reins/internal/transcript"
)

// A transaction takes several changes, since each commit costs the search index a segment. The limits
// keep one to about a tenth of a second, which is how long a streaming tab may have to wait to write.
const groupItems, groupChanges, groupBytes = 2000, 64, 2 << 20

// change is what one chunk of a unit writes. It is stored whole or not at all.
type change struct {
	transcript.Batch
	// rows and documents are made from the batch, in place of its items.
	rows      transcript.Rows
	documents transcript.Documents
	// clear drops the conversation's items and usage, and clearLog its raw log.
	clear, clearLog bool
	// absorbs names a session that was imported by itself before its chain was found.
	absorbs string
	raw     []rawFrame
	files   []files.File
	// calls come with the first of the positions that are set aside for them.
	calls   []files.Call
	callSeq int64
	// stamp is empty until the unit's last change.
	stamp string
}

func (c *change) weight() int {
	bytes := c.rows.Bytes + c.documents.Bytes()
	for _, frame := range c.raw {
		bytes += len(frame.data)
	}
	for _, file := range c.files {
		bytes += len(file.Data)
	}
	return bytes
}

// dropOutputsReplacedBy spares the writer a running command's output, which a log can repeat for gigabytes.
// The item itself stays, to keep its position.
func (c *change) dropOutputsReplacedBy(later *change) {
	replaced := make(map[string]bool, len(later.Items))
	for _, item := range later.Items {
		replaced[item.ID] = true
	}
	for at, item := range c.Items {
		if replaced[item.ID] {
			c.Items[at].Output = ""
		}
	}
}

// hand passes a value to the next stage of an import.
func hand[T any](ctx context.Context, next chan<- T, value T) error {
	select {
	case next <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// gather does the work on changes that needs neither the files nor the database, and puts them in groups. As a stage
// of its own it takes whichever core is free: long files keep the reader busy, and long outputs the writer.
func (i *importer) gather(ctx context.Context, groups chan<- []*change) (err error) {
	defer close(groups)
	var group []*change
	items, bytes := 0, 0
	for next := range i.changes {
		if next.rows, err = next.Encode(); err != nil {
			return err
		}
		items += len(next.Items)
		next.documents, next.Items = next.Documents(), nil
		for at := range next.raw {
			i.raw.pack(&next.raw[at])
		}
		group, bytes = append(group, next), bytes+next.weight()
		if items < groupItems && len(group) < groupChanges && bytes < groupBytes {
			continue
		}
		if err := hand(ctx, groups, group); err != nil {
			return err
		}
		group, items, bytes = nil, 0, 0
	}
	return hand(ctx, groups, group)
}

func (a *Archive) write(ctx context.Context, groups <-chan []*change) error {
	// A group outgrows the usual 2 MB of page cache, which would write the same pages again and again.
	// It also fills the usual write-ahead log, and emptying that waits for the disk.
	if err := a.DB.Exec(ctx, "PRAGMA cache_size = -6000; PRAGMA wal_autocheckpoint = 8000"); err != nil {
		return err
	}
	defer func() {
		_ = a.DB.Exec(context.WithoutCancel(ctx), "PRAGMA cache_size = -2000; PRAGMA wal_autocheckpoint = 1000; PRAGMA wal_checkpoint; PRAGMA shrink_memory")
	}()
	// Waiting for the disk beside the writer leaves little for the writer's own checkpoints.
	const commitsPerCopy = 4
	var copying errgroup.Group
	copying.SetLimit(1)
	commits := 0
	for group := range groups {
		if err := a.commit(ctx, group); err != nil {
			return cmp.Or(copying.Wait(), err)
		}
		if commits++; commits%commitsPerCopy == 0 {
			copying.TryGo(func() error { return a.DB.Checkpoint(ctx) })
		}
	}
	return copying.Wait()
}

func (a *Archive) commit(ctx context.Context, group []*change) error {
	return a.DB.Write(ctx, func(transaction *sql.Tx) error {
		tx := store.Reusing(transaction)
		var documents []transcript.Documents
		for _, c := range group {
			var deleted bool // while it was being read
			if err := tx.Each(ctx, func(row *sql.Rows) error { return row.Scan(&deleted) },
				"SELECT count(*) FROM deleted_conversations WHERE id = ?", c.Conversation.ID); err != nil {
				return err
			}
			if deleted {
				continue
			}
			if err := a.saveFiles(c); err != nil {
				return err
			}
			if err := c.save(ctx, tx); err != nil {
				return err
			}
			documents = append(documents, c.documents)
		}
		return transcript.Index(ctx, tx, documents...)
	})
}

func (a *Archive) saveFiles(c *change) error {
	for _, file := range c.files {
		folder := filepath.Join(a.Attachments, c.Conversation.ID, file.ID)
		if _, err := os.Stat(folder); err == nil {
			continue // the id is a hash of the content
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (c *change) save(ctx context.Context, tx *store.Statements) (err error) {
	id := c.Conversation.ID
	exec := func(when bool, statement string, args ...any) {
		if when && err == nil {
			err = tx.Exec(ctx, statement, args...)
		}
	}
	exec(c.absorbs != "", "DELETE FROM conversations WHERE id = ?", c.absorbs)
	for _, table := range []string{"search_ranges", "items", "usage"} {
		exec(c.clear, "DELETE FROM "+table+" WHERE conversation = ?", id)
	}
	const dropRaw = "DELETE FROM raw_copies WHERE conversation = ? AND name = ?"
	exec(c.clearLog, dropRaw, id, rawLog)
	if err == nil {
		err = c.rows.Save(ctx, tx)
	}
	for at, frame := range c.raw {
		exec(frame.name != rawLog && (at == 0 || frame.name != c.raw[at-1].name), dropRaw, id, frame.name)
		exec(true, "INSERT INTO raw_copies (conversation, name, data) VALUES (?, ?, ?)", id, frame.name, frame.data)
	}
	exec(true, "INSERT OR REPLACE INTO import_stamps VALUES (?, ?)", id, c.stamp)
	if err != nil || len(c.calls) == 0 {
		return err
	}
	return c.saveCalls(ctx, tx)
}
