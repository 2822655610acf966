package server

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"

	"reins/internal/api"
	"reins/internal/transcript"
)

type pageInput struct {
	ByID
	Before int64 `query:"before" minimum:"0"`
}

func (s *Server) itemRoutes() {
	answer(s, "GET /api/conversations/{id}/items", "Read a page of a tab or a past conversation", func(ctx context.Context, in *pageInput) (transcript.Page, error) {
		s.catchUp(in.ID)
		return transcript.PageBefore(ctx, s.DB, in.ID, in.Before)
	})
	answer(s, "GET /api/conversations/{id}/items/{item}", "Read one item in full", func(ctx context.Context, in *ByItem) (transcript.Item, error) {
		s.catchUp(in.ID)
		return transcript.Find(ctx, s.DB, in.ID, in.Item)
	})
	serve[api.TabTranscript](s, "GET /api/tabs/{id}/transcript", "Read a tab with all its items, in full", "application/json",
		func(ctx context.Context, in *ByID) (http.HandlerFunc, error) {
			s.catchUp(in.ID) // loading a tab can change it
			tab, err := s.Tabs.Get(in.ID)
			s.catchUp(in.ID)
			return func(w http.ResponseWriter, _ *http.Request) {
				writeWithItems(w, "tab", tab, transcript.All(ctx, s.DB, in.ID, 0))
			}, err
		})
}

// catchUp saves a tab's latest changes, so that the database has them. On a full disk, what it has is still worth reading.
func (s *Server) catchUp(conversation string) { _ = s.Tabs.Flush(conversation) }

// writeWithItems writes {key: head, "items": [...]} without holding the items, which can be gigabytes.
func writeWithItems(w io.Writer, key string, head any, items iter.Seq2[transcript.Item, error]) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	write := func(prefix string, value any) {
		if _, err := io.WriteString(w, prefix); err != nil || value != nil && encoder.Encode(value) != nil {
			panic(http.ErrAbortHandler)
		}
	}
	write(`{"`+key+`":`, head)
	write(`,"items":[`, nil)
	separator := ""
	for item, err := range items {
		if err != nil {
			panic(http.ErrAbortHandler) // the status has gone; a broken reply is how the client learns
		}
		write(separator, item.Printed())
		separator = ","
	}
	write("]}\n", nil)
}
