package server

import (
	"context"

	"reins/internal/api"
)

func (s *Server) alertRoutes() {
	answer(s, "GET /api/alerts", "Describe push for this device", func(ctx context.Context, _ *none) (api.AlertSetup, error) {
		return s.Push.Setup(ctx)
	})
	act(s, "PUT /api/alerts/subscription", "Turn push on for this device", func(ctx context.Context, in *body[api.PushSubscription]) error {
		return s.Push.Subscribe(ctx, in.Body)
	})
	act(s, "DELETE /api/alerts/subscription", "Turn push off for this device", func(ctx context.Context, _ *none) error {
		return s.Push.Unsubscribe(ctx)
	})
	answer(s, "POST /api/alerts/test", "Send a test alert", func(ctx context.Context, in *body[api.AlertTest]) (api.Alert, error) {
		return s.Push.Test(ctx, in.Body)
	})
	act(s, "POST /api/tabs/{id}/touch", "Hold this tab's alerts on this device for a minute", func(ctx context.Context, in *ByID) error {
		s.Push.Touch(ctx, in.ID)
		return nil
	})
}
