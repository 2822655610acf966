package server

import (
	"context"
	"net/http"
	"os"
	"path"

	"reins/internal/transcript"
	"reins/internal/workspace/browse"
)

type tabFileInput struct {
	ByID
	Path string `query:"path" doc:"Relative to the tab's folder"`
}

func (s *Server) fileRoutes() {
	answer(s, "GET /api/tabs/{id}/files", "List a folder, or view a file, in a tab's folder", func(_ context.Context, in *tabFileInput) (browse.FileView, error) {
		tab, err := s.Tabs.Get(in.ID)
		if err != nil {
			return browse.FileView{}, err
		}
		return browse.View(tab.Dir, in.Path)
	})
	serve[[]byte](s, "GET /api/tabs/{id}/files/content", "Download a file from a tab's folder", "application/octet-stream",
		func(_ context.Context, in *tabFileInput) (http.HandlerFunc, error) {
			file, err := s.openTabFile(in)
			return func(w http.ResponseWriter, r *http.Request) {
				defer file.Close()
				serveUserFile(w, r, path.Base(in.Path), "", file)
			}, err
		})
	answer(s, "POST /api/tabs/{id}/files/attach", "Make a file in a tab's folder an attachment", func(_ context.Context, in *tabFileInput) (transcript.Attachment, error) {
		file, err := s.openTabFile(in)
		if err != nil {
			return transcript.Attachment{}, err
		}
		defer file.Close()
		return s.Tabs.Attach(in.ID, in.Path, file)
	})
}

func (s *Server) openTabFile(in *tabFileInput) (*os.File, error) {
	tab, err := s.Tabs.Get(in.ID)
	if err != nil {
		return nil, err
	}
	return browse.OpenFile(tab.Dir, in.Path)
}
