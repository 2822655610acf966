package server

import (
	"context"

	"reins/internal/api"
)

func (s *Server) statusRoutes() {
	answer(s, "GET /api/status", "Describe the running app", func(context.Context, *none) (api.Status, error) {
		return s.Status(), nil
	})
}
