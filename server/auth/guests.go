package auth

// NewToken returns a secret, and the hash by which AdmitGuest knows it.
func NewToken() (token, hash string) {
	token = newSecret()
	return token, hashOf(token)
}

// AdmitGuest makes the token with that hash work on the team's routes until revoke is called or Reins
// quits. A guest comes from another machine, so the HTTPS listener stays open for it.
func (s *Service) AdmitGuest(id, name, hash string) (revoke func()) {
	guest := newHolder(Caller{ID: id, Name: name, Scope: Team})
	s.update(func() {
		s.tokens[hash] = guest
		s.guests++
	})
	return func() {
		s.update(func() {
			if s.tokens[hash] == guest {
				s.dismiss(guest)
				s.guests--
			}
		})
	}
}
