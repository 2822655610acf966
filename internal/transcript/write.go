package transcript

import (
	"context"
	"database/sql"
	"encoding/json"

	"reins/internal/store"
)

// SourceTab is the source of the conversations that are Reins's own tabs.
const SourceTab = "tab"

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
	return b.SaveAmong(ctx, store.Reusing(tx))
}

// SaveAmong is Save for a transaction that writes many batches.
func (b Batch) SaveAmong(ctx context.Context, tx *store.Statements) error {
	c := b.Conversation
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
	if err := execEach(ctx, tx, len(b.Items), b.itemRow, `
		INSERT INTO items (conversation, id, seq, rev, kind, status, preview, whole) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET seq = iif(excluded.rev > 0, excluded.seq, seq), rev = excluded.rev, kind = excluded.kind,
			status = excluded.status, preview = excluded.preview, whole = excluded.whole`); err != nil {
		return err
	}
	return execEach(ctx, tx, len(b.Spending), func(i int) ([]any, error) {
		s := b.Spending[i]
		return []any{c.ID, s.At, s.Agent, s.Model, s.Input, s.CacheRead, s.CacheWrite, s.Output, s.Cost}, nil
	}, "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
}

func (b Batch) itemRow(i int) ([]any, error) {
	item, preview := b.Items[i], b.Items[i].Preview()
	previewJSON, err := json.Marshal(preview)
	if err != nil {
		return nil, err
	}
	var whole sql.NullString
	if preview.Clipped {
		wholeJSON, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		whole = sql.NullString{String: string(wholeJSON), Valid: true}
	}
	var rev int64
	if b.revs != nil {
		rev = b.revs[i]
	}
	return []any{b.Conversation.ID, item.ID, item.Seq, rev, string(item.Kind), string(item.Status), string(previewJSON), whole}, nil
}

func execEach(ctx context.Context, tx *store.Statements, count int, row func(int) ([]any, error), statement string) error {
	for i := range count {
		args, err := row(i)
		if err != nil {
			return err
		}
		if err := tx.Exec(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}
