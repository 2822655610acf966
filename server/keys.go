package server

import (
	"context"

	"reins/internal/api"
)

// KeyName is the input of a route for one key.
type KeyName struct {
	Name string `path:"name"`
}

type newKeyInput struct {
	KeyName
	Body api.NewKey
}

func (s *Server) keyRoutes() {
	answer(s, "GET /api/keys", "Say which keys are set, and where", func(context.Context, *none) ([]api.KeyPlace, error) {
		return s.Keys.List()
	})
	act(s, "PUT /api/keys/{name}", "Save a key: 423 if the keychain is locked, 424 if there is none", func(ctx context.Context, in *newKeyInput) error {
		agent, err := s.Keys.Set(in.Name, in.Body)
		s.Accounts.CredentialsChanged(agent)
		return s.audited(ctx, err, "saved a key", in.Name)
	})
	act(s, "DELETE /api/keys/{name}", "Remove a key", func(ctx context.Context, in *KeyName) error {
		agent, err := s.Keys.Remove(in.Name)
		s.Accounts.CredentialsChanged(agent)
		return s.audited(ctx, err, "removed a key", in.Name)
	})
}
