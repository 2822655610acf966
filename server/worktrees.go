package server

import (
	"context"

	"reins/internal/api"
)

type worktreeOfferInput struct {
	Dir string `query:"dir" required:"true"`
}

type discardWorktreeInput struct {
	ByID
	Fingerprint string `query:"fingerprint" required:"true"`
}

func (s *Server) worktreeRoutes() {
	answer(s, "GET /api/folders/worktree", "Say how a worktree of a folder could be prepared", func(ctx context.Context, in *worktreeOfferInput) (api.WorktreeOffer, error) {
		return s.Review.OfferWorktree(ctx, in.Dir)
	})
	answer(s, "GET /api/tabs/{id}/worktree", "Read a tab's worktree and its unmerged work", func(ctx context.Context, in *ByID) (api.WorktreeState, error) {
		return s.Review.Worktree(ctx, in.ID)
	})
	answer(s, "POST /api/tabs/{id}/worktree/merge", "Merge a tab's worktree into its base", func(ctx context.Context, in *tabBody[api.MergeRequest]) (api.MergeOutcome, error) {
		outcome, err := s.Review.Merge(ctx, in.ID, in.Body)
		if len(outcome.Conflicts) > 0 {
			return outcome, err
		}
		return outcome, s.audited(ctx, err, "merged a worktree", "of tab "+in.ID)
	})
	act(s, "DELETE /api/tabs/{id}/worktree", "Delete a tab's worktree and branch, and close it", func(ctx context.Context, in *discardWorktreeInput) error {
		return s.audited(ctx, s.Review.DiscardWorktree(ctx, in.ID, in.Fingerprint), "discarded a worktree", "of tab "+in.ID)
	})
}
