package auth

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"reins/internal/api"
	"reins/internal/fault"
)

const (
	// offerLife is how long a link or a code works.
	offerLife = 5 * time.Minute
	// offerMemory is how long after that a late phone can still connect, to be told why it fails.
	offerMemory = 5 * time.Minute
	// maxOffers is far above the windows and commands that ask at once. The oldest gives way.
	maxOffers = 64
	// codeAlphabet leaves out I, L, O and U, which are misread. Eight of it hold 40 bits.
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
)

// Purpose says what an offer lets its holder become.
type Purpose int

// The purposes of an offer.
const (
	// NewDevice pairs a device, by link or by typed code.
	NewDevice Purpose = iota
	// SameDevice signs the device that asks in at another address.
	SameDevice
	// ThisRun signs the desktop's browser in until Reins quits.
	ThisRun
)

// offer is a single-use invitation. It lives in memory only.
type offer struct {
	api.PairingStatus
	purpose    Purpose
	secretHash string
	issuer     Caller
}

func (o *offer) expire() {
	if o.State == api.PairingOpen {
		o.State = api.PairingExpired
	}
}

// current looks at the wall clock too, because timers stand still while a laptop sleeps.
func (o *offer) current() api.PairingStatus {
	if time.Now().UnixMilli() >= o.ExpiresAt {
		o.expire()
	}
	return o.PairingStatus
}

// Offer makes an invitation from the caller of ctx, and returns the fragment that a link to it ends with.
func (s *Service) Offer(ctx context.Context, purpose Purpose) (status api.PairingStatus, fragment string) {
	secret := newSecret()
	o := &offer{purpose: purpose, secretHash: hashOf(secret), issuer: CallerOf(ctx)}
	o.PairingStatus = api.PairingStatus{ID: newID(), State: api.PairingOpen, ExpiresAt: time.Now().Add(offerLife).UnixMilli()}
	s.update(func() {
		if purpose == NewDevice {
			o.Code, s.wrongTries = newCode(), 0
		}
		if ctx.Err() != nil {
			o.expire() // its issuer may have been revoked since the request began
		}
		s.offers = append(s.offers[max(0, len(s.offers)-maxOffers+1):], o)
		status = o.PairingStatus
	})
	time.AfterFunc(offerLife, func() { s.update(o.expire) })
	time.AfterFunc(offerLife+offerMemory, func() {
		s.update(func() { s.offers = slices.DeleteFunc(s.offers, func(other *offer) bool { return other == o }) })
	})
	return status, "#pair=" + secret
}

func newCode() string {
	code := make([]byte, 8)
	_, _ = rand.Read(code) // never fails
	for i, b := range code {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	return string(code[:4]) + "-" + string(code[4:])
}

// Await returns an offer's status as soon as it differs from known.
func (s *Service) Await(ctx context.Context, known api.PairingStatus) (api.PairingStatus, error) {
	for {
		changed := s.Changed()
		status := api.PairingStatus{ID: known.ID, State: api.PairingExpired}
		s.mu.Lock()
		if o := s.find(func(o *offer) bool { return o.ID == known.ID }); o != nil {
			status = o.current()
		}
		s.mu.Unlock()
		if status != known {
			return status, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return status, fault.Unavailable("stopped waiting for the phone: %w", ctx.Err())
		}
	}
}

// Withdraw ends an offer early.
func (s *Service) Withdraw(id string) {
	s.update(func() {
		if o := s.find(func(o *offer) bool { return o.ID == id }); o != nil {
			o.expire()
		}
	})
}

// ExpectsPhones reports whether a device is paired or has lately been invited, or a guest is admitted.
func (s *Service) ExpectsPhones() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.devices) > 0 || s.guests > 0 || s.find(func(o *offer) bool { return o.purpose == NewDevice && o.State != api.PairingUsed }) != nil
}

// find returns the first offer that matches, or nil. The caller holds mu.
func (s *Service) find(matches func(*offer) bool) *offer {
	if i := slices.IndexFunc(s.offers, matches); i >= 0 {
		return s.offers[i]
	}
	return nil
}

func (s *Service) update(change func()) {
	s.mu.Lock()
	change()
	s.mu.Unlock()
	s.announce()
}
