package checkpoint

import (
	"context"
	"database/sql"
	"slices"

	"reins/internal/store"
	"reins/internal/transcript"
)

// Rewound sets aside the checkpoints of the turns from a message on, and keeps the caller's note of what
// the conversation lost. It returns the restoration that undoes both: the one of the files, or a new one if that is 0.
func (s *Store) Rewound(ctx context.Context, tab, dir string, message transcript.Item, restoration int64, cut []byte) (int64, error) {
	turns, err := s.turns(ctx, "tab = ? ORDER BY id", tab)
	if err != nil {
		return restoration, err
	}
	// A turn on a later message may have begun since the rewind.
	turns = slices.DeleteFunc(turns, s.isRunning)
	turns = turns[firstUndone(turns, message):]
	err = s.db.WriteDurably(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `INSERT INTO restorations VALUES (nullif(?, 0), ?, ?, ?, ?, '', '', '[]', ?)
			ON CONFLICT DO UPDATE SET cut = excluded.cut RETURNING id`, restoration, tab, dir, store.Millis(), Rewind, string(cut)).Scan(&restoration)
		if err == nil && len(turns) > 0 {
			_, err = tx.ExecContext(ctx, "UPDATE checkpoints SET rewound = ? WHERE tab = ? AND rewound = 0 AND id BETWEEN ? AND ?",
				restoration, tab, turns[0].id, turns[len(turns)-1].id)
		}
		return err
	})
	return restoration, err
}

// ConversationBack notes that the turns which a restoration rewound stand again.
func (s *Store) ConversationBack(ctx context.Context, restoration int64) error {
	return s.db.WriteDurably(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE checkpoints SET rewound = 0 WHERE rewound = ?", restoration)
		if err == nil {
			_, err = tx.ExecContext(ctx, "UPDATE restorations SET cut = '' WHERE id = ?", restoration)
		}
		return err
	})
}
