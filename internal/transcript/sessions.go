package transcript

import (
	"context"
	"database/sql"

	"reins/internal/store"
)

const noteSession = "INSERT OR IGNORE INTO tab_sessions VALUES (?, ?)"

// NoteSession records that a tab has used an agent's session beside its own.
func NoteSession(ctx context.Context, db *store.DB, tab, sessionID string) error {
	return db.Exec(ctx, noteSession, sessionID, tab)
}

// ReleaseSession records that a tab only copied a session, which stays a conversation of its own.
func ReleaseSession(ctx context.Context, db *store.DB, tab, sessionID string) error {
	return db.Exec(ctx, "DELETE FROM tab_sessions WHERE session_id = ? AND conversation = ?", sessionID, tab)
}

// SessionHolders maps each session that a tab has used to that tab.
func SessionHolders(ctx context.Context, db *store.DB) (map[string]string, error) {
	holders := map[string]string{}
	return holders, store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		var session, tab string
		err := rows.Scan(&session, &tab)
		holders[session] = tab
		return true, err
	}, "SELECT session_id, conversation FROM tab_sessions")
}

// Copy gives a new conversation the finished items of another. Their usage stays with the original.
func Copy(ctx context.Context, tx *sql.Tx, from, to string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO items (conversation, id, seq, rev, kind, status, preview, whole)
		SELECT ?, id, seq, 0, kind, status, preview, whole FROM items
		WHERE conversation = ? AND status NOT IN ('pending', 'running', 'removed')`, to, from)
	return err
}

// Erase removes a conversation and all that it holds.
func Erase(ctx context.Context, db *store.DB, conversation string) error {
	return db.Exec(ctx, "DELETE FROM conversations WHERE id = ?", conversation)
}
