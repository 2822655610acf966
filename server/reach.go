package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/settings"
	"reins/server/auth"
)

// workstations is both the remembered list of links and the topic of its changes.
const workstations = "workstations"

type workstationInput struct {
	Address string `query:"address" required:"true"`
}

func (s *Server) reachRoutes() {
	// It is no secret, and a phone fetches it by navigating, which carries no token.
	s.Router.Get("/reins-ca.crt", s.serveCertificate)
	answer(s, "GET /api/reach", "Describe the ways to this workstation", s.describeReach)
	answer(s, "POST /api/reach/move", "Sign this device in at another address", func(ctx context.Context, in *body[api.Destination]) (api.SignInLink, error) {
		link, err := s.Phone.Move(ctx, in.Body.Address)
		return api.SignInLink{URL: link}, err
	})
	s.workstationRoutes()
}

func (s *Server) serveCertificate(w http.ResponseWriter, _ *http.Request) {
	root, err := s.Phone.Certs.Root()
	if err != nil {
		http.Error(w, "The certificate cannot be read; `reins pair` on the workstation says why.", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/x-x509-ca-cert")
	_, _ = w.Write(root.Raw) // the caller may be gone
}

func (s *Server) describeReach(ctx context.Context, _ *none) (api.Reach, error) {
	root, err := s.Phone.Certs.Root()
	if err != nil {
		return api.Reach{}, err
	}
	return api.Reach{Addresses: s.Phone.Addresses(ctx), Fingerprint: fmt.Sprintf("% X", sha256.Sum256(root.Raw))}, nil
}

func (s *Server) workstationRoutes() {
	list := func() []string { return append([]string{}, settings.Recall[[]string](s.Settings, workstations)...) }
	var changing sync.Mutex
	replace := func(old string, with ...string) error {
		changing.Lock()
		defer changing.Unlock()
		defer s.Topics.Touch(workstations)
		others := slices.DeleteFunc(list(), func(address string) bool { return address == old })
		return s.Settings.Remember(workstations, append(others, with...))
	}
	answer(s, "GET /api/workstations", "List the links to other workstations", func(context.Context, *none) ([]string, error) {
		return list(), nil
	})
	act(s, "POST /api/workstations", "Add a link to another workstation", func(_ context.Context, in *body[api.Destination]) error {
		address, err := auth.ParsePublicURL(in.Body.Address)
		if err != nil {
			return fault.Invalid("%w", err)
		}
		return replace(address.String(), address.String())
	})
	act(s, "DELETE /api/workstations", "Remove a link to another workstation", func(_ context.Context, in *workstationInput) error {
		return replace(in.Address)
	})
}
