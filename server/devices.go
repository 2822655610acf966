package server

import (
	"context"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/server/auth"
)

type pairingWaitInput struct {
	ID   string `path:"id"`
	Body api.PairingStatus
}

type auditInput struct {
	Before int64 `query:"before" doc:"An entry's id; 0 asks for the newest"`
}

func (s *Server) deviceRoutes() {
	answer(s, "POST /api/pair", "Trade a link's secret or a typed code for a token. The only route that needs none.", s.redeem)
	answer(s, "POST /api/sign-in", "Make a link for the desktop's browser", s.signInLink)
	answer(s, "POST /api/pairings", "Invite a phone", func(ctx context.Context, in *body[api.NewPairing]) (api.Pairing, error) {
		return s.Phone.Pair(ctx, in.Body.Away)
	})
	answer(s, "POST /api/pairings/{id}/wait", "Wait until an invitation differs from the status given",
		func(ctx context.Context, in *pairingWaitInput) (api.PairingStatus, error) {
			in.Body.ID = in.ID
			return s.Auth.Await(ctx, in.Body)
		})
	act(s, "DELETE /api/pairings/{id}", "End an invitation", func(_ context.Context, in *ByID) error {
		s.Auth.Withdraw(in.ID)
		return nil
	})
	answer(s, "GET /api/devices", "List the paired devices", func(ctx context.Context, _ *none) ([]api.Device, error) {
		return s.Auth.Devices(ctx)
	})
	act(s, "DELETE /api/devices/{id}", "Revoke a device", func(ctx context.Context, in *ByID) error {
		return s.Auth.Revoke(ctx, in.ID)
	})
	answer(s, "GET /api/audit", "List who did what, the newest first", func(ctx context.Context, in *auditInput) ([]api.AuditEntry, error) {
		return s.Auth.Audit(ctx, in.Before)
	})
}

func (s *Server) redeem(ctx context.Context, in *body[api.PairRequest]) (api.PairReply, error) {
	token, err := s.Auth.Redeem(ctx, in.Body)
	return api.PairReply{Token: token}, err
}

// signInLink is for the socket alone: the token it leads to is in no list, so a
// device that made one would outlast its own revocation.
func (s *Server) signInLink(ctx context.Context, _ *none) (api.SignInLink, error) {
	if auth.CallerOf(ctx).ID != auth.OwnerID {
		return api.SignInLink{}, fault.Forbidden("run `reins open` on the workstation to sign its browser in")
	}
	_, fragment := s.Auth.Offer(ctx, auth.ThisRun)
	return api.SignInLink{URL: s.Status().URL + "/" + fragment}, nil
}
