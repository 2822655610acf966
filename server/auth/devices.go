package auth

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"strings"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/plain"
	"reins/internal/store"
)

const (
	// maxNameLength fits a device's name on one line of a phone.
	maxNameLength = 60
	// saveSeenEvery, in milliseconds, keeps a busy device from causing a write per request.
	saveSeenEvery = 60_000
)

// Devices lists the paired devices, the oldest first.
func (s *Service) Devices(ctx context.Context) ([]api.Device, error) {
	devices, err := store.Query(ctx, s.db, func(rows *sql.Rows) (d api.Device, err error) {
		err = rows.Scan(&d.ID, &d.Name, &d.PairedAt, &d.LastSeen)
		return d, err
	}, "SELECT id, name, paired_at, last_seen FROM devices ORDER BY paired_at")
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, device := range devices {
		devices[i].Current = device.ID == CallerOf(ctx).ID
		if live := s.devices[device.ID]; live != nil {
			devices[i].LastSeen = max(device.LastSeen, live.seenAt)
		}
	}
	return devices, err
}

// Revoke ends a device's tokens, streams, alerts and invitations.
func (s *Service) Revoke(ctx context.Context, id string) error {
	// A device that revokes itself cancels its own request.
	ctx = context.WithoutCancel(ctx)
	s.enrolling.Lock()
	defer s.enrolling.Unlock()
	s.mu.Lock()
	device := s.devices[id]
	if device != nil {
		// First, so that a full disk cannot keep a lost phone in.
		s.dismiss(device)
	}
	s.mu.Unlock()
	if device == nil {
		return fault.NotFound("there is no device %q; `reins devices list` shows them all", id)
	}
	defer s.announce()
	err := s.db.WriteDurably(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM devices WHERE id = ?", id)
		return err
	})
	if err != nil {
		return fault.Unavailable("%s is locked out only until Reins restarts, so revoke it again: %w", device.Name, err)
	}
	s.mu.Lock()
	delete(s.devices, id)
	s.mu.Unlock()
	s.Record(ctx, "revoked a device", device.Name)
	return nil
}

// IsPaired reports whether id names a device that has not been revoked.
func (s *Service) IsPaired(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.devices[id] != nil && s.devices[id].life.Err() == nil
}

// enrol saves a new token for a device, and the device if it is new.
func (s *Service) enrol(ctx context.Context, device Caller) (string, error) {
	token, now := newSecret(), store.Millis()
	err := s.db.WriteDurably(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO devices VALUES (?, ?, ?, ?)", device.ID, device.Name, now, now); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "INSERT INTO device_tokens VALUES (?, ?)", hashOf(token), device.ID)
		return err
	})
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.admit(hashOf(token), device)
	return token, nil
}

// seen notes that a holder is there now.
func (s *Service) seen(h *holder) {
	now := store.Millis()
	s.mu.Lock()
	defer s.mu.Unlock()
	h.seenAt = now
	if s.devices[h.ID] != h || now-h.savedAt < saveSeenEvery {
		return
	}
	h.savedAt = now
	// Apart, so that no request waits behind a long write.
	go func() {
		if err := s.db.Exec(h.life, "UPDATE devices SET last_seen = ? WHERE id = ?", now, h.ID); err != nil {
			slog.Debug("cannot note when a device was last seen", "cause", err)
		}
	}()
}

func newDevice(name string) Caller {
	return Caller{ID: newID(), Name: cmp.Or(plain.Line(name, maxNameLength), "Phone"), Scope: Full}
}

func newID() string { return strings.ToLower(newSecret()[:10]) }
