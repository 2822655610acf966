package transcript

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"math/bits"
	"slices"

	"reins/internal/store"
)

// SourceTab is the source of the conversations that are Reins's own tabs.
const SourceTab = "tab"

// growingBytes is the size from which a running tool is worth saving in place.
const growingBytes = 64 << 10

// removed is the stored status of an item that was taken back.
const removed Status = "removed"

// Conversation heads a transcript.
type Conversation struct {
	ID        string `json:"id"`
	Source    string `json:"source"`
	Agent     string `json:"agent"`
	SessionID string `json:"sessionId"`
	Title     string `json:"title"`
	Dir       string `json:"dir"`
	CreatedAt int64  `json:"createdAt"`
	UpdatedAt int64  `json:"updatedAt"`
	// State is JSON that belongs to the source.
	State []byte `json:"-"`
}

// Batch is what one transaction writes to a conversation.
type Batch struct {
	Conversation Conversation
	// Items are added, or replace the items that have their ids. Only a live conversation moves one.
	Items    []Item
	Spending []Spending

	revs []int64 // of Items, in a live conversation
}

// Save writes the batch.
func (b Batch) Save(ctx context.Context, tx *sql.Tx) error {
	rows, err := b.Encode()
	if err != nil {
		return err
	}
	return rows.Save(ctx, store.Reusing(tx))
}

// Rows are a batch as the database holds it.
type Rows struct {
	// Bytes is the size of the items.
	Bytes int

	head         Conversation
	items, usage [][]any
}

// Encode does the part of saving that needs no database, so it can run beside the writer.
func (b Batch) Encode() (Rows, error) {
	rows, id := Rows{head: b.Conversation}, b.Conversation.ID
	for i, item := range b.Items {
		preview, whole, err := item.encode()
		if err != nil {
			return rows, err
		}
		var rev int64
		if b.revs != nil {
			rev = b.revs[i]
		}
		rows.items = append(rows.items, []any{id, item.ID, item.Seq, rev, string(item.Kind), string(item.Status), string(preview), whole})
		rows.Bytes += len(preview) + len(whole.String)
	}
	for _, s := range b.Spending {
		rows.usage = append(rows.usage, []any{id, s.At, s.Agent, s.Model, s.Input, s.CacheRead, s.CacheWrite, s.Output, s.Cost})
	}
	return rows, nil
}

func (item Item) encode() (preview []byte, whole sql.NullString, err error) {
	short := item.Preview()
	if preview, err = json.Marshal(short); err != nil || !short.Clipped {
		return preview, whole, err
	}
	full, err := json.Marshal(item)
	if item.Status == Running && len(full) > growingBytes {
		full = withRoomToGrow(full, len(preview))
	}
	return preview, sql.NullString{String: string(full), Valid: true}, err
}

// withRoomToGrow pads a running tool's JSON with spaces, so that its row keeps its size and its output its place.
// SQLite then writes only the pages that differ. Otherwise each save would write all of it, gigabytes in a long build.
func withRoomToGrow(full []byte, previewLength int) []byte {
	const previewRoom = 16 << 10
	step := 1 << (bits.Len(uint(len(full))) - 3) // an eighth to a quarter of it
	return slices.Concat(spaces(previewRoom-previewLength%previewRoom), full, spaces(step-len(full)%step))
}

func spaces(count int) []byte { return bytes.Repeat([]byte{' '}, count) }

// Save writes the rows.
func (r Rows) Save(ctx context.Context, tx *store.Statements) error {
	c := r.head
	if err := tx.Exec(ctx, `INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET source = excluded.source, agent = excluded.agent, session_id = excluded.session_id,
			title = excluded.title, dir = excluded.dir, created_at = excluded.created_at,
			updated_at = excluded.updated_at, state = excluded.state`,
		c.ID, c.Source, c.Agent, c.SessionID, c.Title, c.Dir, c.CreatedAt, c.UpdatedAt, string(c.State)); err != nil {
		return err
	}
	if c.Source == SourceTab && c.SessionID != "" {
		if err := tx.Exec(ctx, noteSession, c.SessionID, c.ID); err != nil {
			return err
		}
	}
	if err := execEach(ctx, tx, r.items, `
		INSERT INTO items (conversation, id, seq, rev, kind, status, preview, whole) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET seq = iif(excluded.rev > 0, excluded.seq, seq), rev = excluded.rev, kind = excluded.kind,
			status = excluded.status, preview = excluded.preview, whole = excluded.whole`); err != nil {
		return err
	}
	return execEach(ctx, tx, r.usage, "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
}

func execEach(ctx context.Context, tx *store.Statements, rows [][]any, statement string) error {
	for _, row := range rows {
		if err := tx.Exec(ctx, statement, row...); err != nil {
			return err
		}
	}
	return nil
}
