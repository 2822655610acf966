// Package auth decides who may call the API: it pairs devices, keeps their tokens,
// guards each request and records what was done with that access.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"maps"
	"sync"

	"reins/internal/notify"
	"reins/internal/store"
)

// Topic is touched when a device or a pairing changes.
const Topic = "devices"

// Service holds the tokens and the open pairings.
type Service struct {
	db      *store.DB
	topics  *notify.Topics
	changed notify.Signal

	// enrolling keeps pairing and revoking in order while they wait for the disk,
	// without holding up the requests that need mu.
	enrolling sync.Mutex

	mu         sync.Mutex
	tokens     map[string]*holder // by the token's hash
	devices    map[string]*holder // by id
	offers     []*offer
	wrongTries int
	guests     int
}

// holder is whoever some tokens stand for.
type holder struct {
	Caller
	life    context.Context // ends on revocation, and its requests with it
	end     context.CancelFunc
	seenAt  int64
	savedAt int64
}

func newHolder(caller Caller) *holder {
	life, end := context.WithCancel(context.Background())
	return &holder{Caller: caller, life: life, end: end}
}

// New reads the paired devices.
func New(db *store.DB, topics *notify.Topics) (*Service, error) {
	s := &Service{db: db, topics: topics, tokens: map[string]*holder{}, devices: map[string]*holder{}}
	return s, store.Each(context.Background(), db, func(rows *sql.Rows) (bool, error) {
		var hash string
		caller := Caller{Scope: Full}
		if err := rows.Scan(&hash, &caller.ID, &caller.Name); err != nil {
			return false, err
		}
		s.admit(hash, caller)
		return true, nil
	}, "SELECT hash, id, name FROM device_tokens JOIN devices ON id = device")
}

// admit makes a paired device's token work. The caller holds mu.
func (s *Service) admit(hash string, device Caller) {
	if s.devices[device.ID] == nil {
		s.devices[device.ID] = newHolder(device)
	}
	s.tokens[hash] = s.devices[device.ID]
}

// Grant returns a token for caller that lasts until revoke is called or Reins quits.
func (s *Service) Grant(caller Caller) (token string, revoke func()) {
	token, granted := newSecret(), newHolder(caller)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens[hashOf(token)] = granted
	return token, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.dismiss(granted)
	}
}

// dismiss ends a holder's tokens, requests and invitations. The caller holds mu.
func (s *Service) dismiss(gone *holder) {
	maps.DeleteFunc(s.tokens, func(_ string, h *holder) bool { return h == gone })
	for _, o := range s.offers {
		if o.issuer.ID == gone.ID {
			o.expire()
		}
	}
	gone.end()
}

// Changed returns a channel that closes when a device or a pairing next changes.
func (s *Service) Changed() <-chan struct{} { return s.changed.Next() }

func (s *Service) announce() {
	s.changed.Notify()
	s.topics.Touch(Topic)
}

// newSecret returns 130 random bits.
func newSecret() string { return rand.Text() }

// hashOf needs no salt or slow hash, as secrets are random. Looking a secret up by
// its hash also keeps the time taken from telling anything about it.
func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
