package server

import (
	"context"
	"io"
	"mime"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"reins/agents"
	"reins/internal/transcript"
)

// uploadTimeout lets a phone on a poor connection send the largest attachment.
const uploadTimeout = 15 * time.Minute

type uploadInput struct {
	ByID
	Name string `query:"name" required:"true" maxLength:"200"`

	content io.Reader
}

// Resolve takes the body as a stream, which huma would otherwise hold in memory.
func (in *uploadInput) Resolve(exchange huma.Context) []error {
	_ = exchange.SetReadDeadline(time.Now().Add(uploadTimeout)) // fails only on a connection that has closed
	in.content = exchange.BodyReader()
	return nil
}

type attachmentInput struct {
	ByID
	Attachment string `path:"attachment"`
}

func (s *Server) attachmentRoutes() {
	answer(s, "POST /api/tabs/{id}/attachments", "Upload a file, as the raw body, for a message", func(_ context.Context, in *uploadInput) (transcript.Attachment, error) {
		return s.Tabs.Attach(in.ID, in.Name, in.content)
	})
	serve[[]byte](s, "GET /api/tabs/{id}/attachments/{attachment}", "Download an attachment", "application/octet-stream",
		func(_ context.Context, in *attachmentInput) (http.HandlerFunc, error) {
			attachment, err := s.Tabs.Attachment(in.ID, in.Attachment)
			if err != nil {
				return nil, err
			}
			file, err := os.Open(attachment.Path)
			return func(w http.ResponseWriter, r *http.Request) {
				defer file.Close()
				serveUserFile(w, r, attachment.Name, attachment.Type, file)
			}, err
		})
}

// serveUserFile sends a file that the user or an agent made. A browser never runs it as part of the app.
func serveUserFile(w http.ResponseWriter, r *http.Request, name, mediaType string, content io.ReadSeeker) {
	if agents.IsImage(mediaType) {
		w.Header().Set("Content-Type", mediaType)
	}
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	http.ServeContent(w, r, "", time.Time{}, content)
}
