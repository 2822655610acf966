package auth

import (
	"context"
	"database/sql"
	"log/slog"

	"reins/internal/api"
	"reins/internal/store"
)

const (
	// AuditTopic is touched with each new entry.
	AuditTopic = "audit"
	// keptEntries is months of approvals for a heavy user.
	keptEntries = 20_000
	// auditPage is how many entries are sent at once.
	auditPage = 100
	// maxDetailLength keeps a long command from swelling the list; its tab has all of it.
	maxDetailLength = 1000
)

// Record notes what the caller of ctx has done. It has been done already, so a
// failure here is logged and not returned.
func (s *Service) Record(ctx context.Context, action, detail string) {
	ctx, caller := context.WithoutCancel(ctx), CallerOf(ctx)
	err := s.db.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, substr(?, 1, ?))",
			store.Millis(), caller.ID, caller.Name, action, detail, maxDetailLength)
		if err == nil {
			_, err = tx.ExecContext(ctx, "DELETE FROM audit WHERE id <= last_insert_rowid() - ?", keptEntries)
		}
		return err
	})
	if err != nil {
		slog.Error("cannot add to the audit list", "action", action, "device", caller.Name, "cause", err)
	}
	s.topics.Touch(AuditTopic)
}

// Audit returns a page of entries, the newest first, from before an id or from now if that is 0.
func (s *Service) Audit(ctx context.Context, before int64) ([]api.AuditEntry, error) {
	return store.Query(ctx, s.db, func(rows *sql.Rows) (e api.AuditEntry, err error) {
		err = rows.Scan(&e.ID, &e.At, &e.DeviceID, &e.Device, &e.Action, &e.Detail)
		return e, err
	}, "SELECT id, at, device_id, device, action, detail FROM audit WHERE ?1 = 0 OR id < ?1 ORDER BY id DESC LIMIT ?2", before, auditPage)
}
