package server

import (
	"context"

	"reins/internal/api"
	"reins/internal/workspace"
)

type folderInput struct {
	Path string `query:"path"`
}

type folderSetupInput struct {
	Dir   string `query:"dir" required:"true"`
	Agent string `query:"agent"`
}

type completionsInput struct {
	ByID
	Query string `query:"q"`
}

func (s *Server) folderRoutes() {
	answer(s, "GET /api/folders", "List the folders in a folder", func(_ context.Context, in *folderInput) (workspace.Listing, error) {
		return workspace.Subfolders(in.Path)
	})
	answer(s, "GET /api/folders/recent", "List the folders of the latest tabs", func(context.Context, *none) ([]string, error) {
		return s.Review.Projects(s.Tabs.RecentFolders()), nil
	})
	answer(s, "GET /api/folders/setup", "Say what a new tab in a folder would start with", func(_ context.Context, in *folderSetupInput) (api.FolderSetup, error) {
		return s.Tabs.Setup(in.Dir, in.Agent)
	})
	act(s, "POST /api/folders/trust", "Trust what a folder would run", func(ctx context.Context, in *body[api.TrustGrant]) error {
		return s.audited(ctx, s.Tabs.Trust(in.Body), "trusted a folder", in.Body.Dir)
	})
	answer(s, "GET /api/tabs/{id}/completions", "Complete a file name in a tab's folder", func(ctx context.Context, in *completionsInput) ([]string, error) {
		tab, err := s.Tabs.Get(in.ID)
		if err != nil {
			return nil, err
		}
		return workspace.Complete(ctx, tab.Dir, in.Query)
	})
}
