package server

import (
	"context"

	"reins/internal/api"
	"reins/internal/workspace/checkpoint"
)

type rewindInput struct {
	ByItem
	Body api.RewindRequest
}

func (s *Server) rewindRoutes() {
	answer(s, "GET /api/tabs/{id}/rewind/{item}", "Say what a rewind would do to the files", func(ctx context.Context, in *ByItem) (checkpoint.Comparison, error) {
		return s.Review.PreviewRewind(ctx, in.ID, in.Item)
	})
	answer(s, "POST /api/tabs/{id}/rewind/{item}", "Rewind to just before a message", func(ctx context.Context, in *rewindInput) (checkpoint.Restored, error) {
		done, err := s.Review.Rewind(ctx, in.ID, in.Item, in.Body)
		return done, s.audited(ctx, err, "rewound", "tab "+in.ID)
	})
}
