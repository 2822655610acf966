package server

import (
	"context"

	"reins/internal/api"
	"reins/internal/workspace"
	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/git"
	"reins/internal/workspace/publish"
	"reins/internal/workspace/snapshot"
)

type changesInput struct {
	ByID
	Scope api.ChangeScope `query:"scope" enum:"turn,all" default:"all"`
}

type diffInput struct {
	ByID
	From string `query:"from" required:"true"`
	To   string `query:"to" required:"true"`
	Path string `query:"path" required:"true"`
}

type undoInput struct {
	ByID
	Restoration int64 `path:"restoration"`
}

func (s *Server) changeRoutes() {
	answer(s, "GET /api/tabs/{id}/changes", "List the changed files in a tab's folder", func(ctx context.Context, in *changesInput) (api.Review, error) {
		return s.Review.Changes(ctx, in.ID, in.Scope)
	})
	answer(s, "GET /api/tabs/{id}/changes/diff", "Read one file's change", func(ctx context.Context, in *diffInput) (workspace.Diff, error) {
		folder, err := s.Review.Folder(ctx, in.ID)
		if err != nil {
			return workspace.Diff{}, err
		}
		return snapshot.Diff(ctx, folder, in.From, in.To, in.Path)
	})
	answer(s, "POST /api/tabs/{id}/changes/discard", "Discard the changes to some files", func(ctx context.Context, in *tabBody[api.DiscardRequest]) (checkpoint.Restored, error) {
		done, err := s.Review.Discard(ctx, in.ID, in.Body)
		return done, s.audited(ctx, err, "discarded changes", "in tab "+in.ID)
	})
	answer(s, "GET /api/tabs/{id}/changes/undo", "List the discards and rewinds that can be undone", func(ctx context.Context, in *ByID) ([]checkpoint.Restoration, error) {
		return s.Review.Undoable(ctx, in.ID)
	})
	answer(s, "POST /api/tabs/{id}/changes/undo/{restoration}", "Undo a discard or a rewind", func(ctx context.Context, in *undoInput) (checkpoint.Restored, error) {
		return s.Review.Undo(ctx, in.ID, in.Restoration)
	})
	answer(s, "POST /api/tabs/{id}/changes/commit", "Commit some files", func(ctx context.Context, in *tabBody[api.CommitRequest]) (api.Published, error) {
		return s.publish(ctx, in.ID, "committed", func(ctx context.Context, folder git.Folder) (string, error) {
			return publish.Commit(ctx, folder, in.Body.To, in.Body.Paths, in.Body.Message)
		})
	})
	answer(s, "POST /api/tabs/{id}/changes/push", "Push the current branch", func(ctx context.Context, in *ByID) (api.Published, error) {
		return s.publish(ctx, in.ID, "pushed", publish.Push)
	})
	answer(s, "POST /api/tabs/{id}/changes/pull-request", "Push, and open a pull request", func(ctx context.Context, in *tabBody[api.PullRequest]) (api.Published, error) {
		return s.publish(ctx, in.ID, "opened a pull request", func(ctx context.Context, folder git.Folder) (string, error) {
			return publish.OpenPullRequest(ctx, folder, in.Body.Title, in.Body.Body, in.Body.Draft)
		})
	})
}

func (s *Server) publish(ctx context.Context, tab, action string, do func(context.Context, git.Folder) (string, error)) (api.Published, error) {
	ctx, cancel := publish.Steady(ctx)
	defer cancel()
	folder, err := s.Review.Folder(ctx, tab)
	if err != nil {
		return api.Published{}, err
	}
	name, err := do(ctx, folder)
	return api.Published{Name: name}, s.audited(ctx, err, action, name+" in "+folder.Dir)
}
