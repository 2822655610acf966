package server

import (
	"context"
	"net/http"

	"reins/internal/api"
	"reins/server/stream"
)

func (s *Server) eventRoutes() {
	// Not a WebSocket, which iOS refuses under an accepted certificate warning, and not a GET, which some tunnels buffer.
	serve[api.Event](s, "POST /api/events", "Follow the tabs, and one tab's transcript", "text/event-stream",
		func(_ context.Context, in *body[api.Subscription]) (http.HandlerFunc, error) {
			events, err := stream.Subscribe(s.Tabs, s.Topics, s.page.Build(), in.Body)
			return events.ServeHTTP, err
		})
}
