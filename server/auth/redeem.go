package auth

import (
	"context"
	"crypto/subtle"
	"strings"
	"unicode"

	"reins/internal/api"
	"reins/internal/fault"
)

// maxWrongTries is how many guesses end the typed codes. The links go on working,
// so that a stranger on the network cannot keep a phone from pairing.
const maxWrongTries = 5

const startAgain = "choose Pair phone on the workstation for a new one"

// Redeem trades an offer's secret or code for a token.
func (s *Service) Redeem(ctx context.Context, request api.PairRequest) (string, error) {
	s.enrolling.Lock()
	defer s.enrolling.Unlock()
	o, err := s.match(request)
	if err != nil {
		return "", err
	}
	var token string
	var who Caller
	switch {
	// Once Reins quits, another local user could take a plain port and be sent the token.
	case o.purpose == ThisRun || !encrypted(ctx):
		who = Caller{ID: DesktopID, Name: "Desktop", Scope: Full}
		token, _ = s.Grant(who)
	case o.purpose == SameDevice:
		who = o.issuer
		token, err = s.enrol(ctx, who)
	default:
		who = newDevice(request.Name)
		token, err = s.enrol(ctx, who)
	}
	if err != nil {
		return "", err
	}
	s.update(func() { o.State, o.Device = api.PairingUsed, who.Name })
	action := [...]string{NewDevice: "paired", SameDevice: "moved to another address", ThisRun: "signed in"}[o.purpose]
	s.Record(withCaller(ctx, who), action, "invited by "+o.issuer.Name)
	return token, nil
}

func (s *Service) match(request api.PairRequest) (*offer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.Secret == "" {
		return s.matchCode(plainCode(request.Code))
	}
	hash := hashOf(request.Secret)
	o := s.find(func(o *offer) bool { return o.secretHash == hash })
	switch {
	case o != nil && o.current().State == api.PairingOpen:
		return o, nil
	case o != nil && o.State == api.PairingUsed:
		return nil, fault.Forbidden("this link has already been used; %s, or run `reins open` there", startAgain)
	}
	return nil, fault.Forbidden("this link has expired; %s, or run `reins open` there", startAgain)
}

// matchCode counts wrong tries. The caller holds mu.
func (s *Service) matchCode(code string) (*offer, error) {
	if code == "" {
		return nil, fault.Invalid("type the code that Pair phone shows on the workstation")
	}
	o := s.find(func(o *offer) bool {
		return o.current().State == api.PairingOpen && subtle.ConstantTimeCompare([]byte(plainCode(o.Code)), []byte(code)) == 1
	})
	if o != nil {
		return o, nil
	}
	if s.wrongTries++; s.wrongTries < maxWrongTries {
		return nil, fault.Forbidden("that code is wrong, used or expired; check it, or %s", startAgain)
	}
	if s.wrongTries == maxWrongTries {
		for _, o := range s.offers {
			o.Code = ""
		}
		s.announce()
	}
	return nil, fault.Forbidden("too many wrong tries have ended the code; %s", startAgain)
}

// plainCode forgives case, spaces, dashes and letters typed for the digits they resemble.
func plainCode(typed string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToUpper(r); {
		case r == 'O':
			return '0'
		case r == 'I' || r == 'L':
			return '1'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return r
		}
		return -1
	}, typed)
}
