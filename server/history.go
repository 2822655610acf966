package server

import (
	"context"
	"net/http"

	"reins/agents"
	"reins/history/memory"
	"reins/internal/api"
	"reins/internal/transcript"
)

type onwardInput struct {
	ByID
	From int64 `query:"from" minimum:"0"`
}

type versionInput struct {
	Version int64 `path:"version"`
}

func (s *Server) historyRoutes() {
	answer(s, "GET /api/history", "Describe the archive", func(ctx context.Context, _ *none) (api.ArchiveStatus, error) {
		return s.History.Status(ctx)
	})
	answer(s, "GET /api/history/import", "Tell how far the running import has come", func(context.Context, *none) (api.ImportProgress, error) {
		return s.History.Progress(), nil
	})
	answer(s, "POST /api/history/import", "Import Junie's conversations, and answer when done", func(ctx context.Context, in *body[api.ImportRequest]) (api.ImportReport, error) {
		return s.History.Import(ctx, in.Body)
	})
	answer(s, "GET /api/history/conversations", "List or search past conversations and tabs", func(ctx context.Context, in *api.HistoryQuery) ([]api.Archived, error) {
		s.Tabs.FlushAll()
		return s.History.List(ctx, *in)
	})
	answer(s, "GET /api/history/stats", "Add up tokens and cost", func(ctx context.Context, in *api.HistoryFilter) (api.Stats, error) {
		s.Tabs.FlushAll()
		return s.History.Stats(ctx, *in)
	})
	s.conversationRoutes()
	s.memoryRoutes()
}

func (s *Server) conversationRoutes() {
	const path = " /api/history/conversations/{id}"
	detail := func(ctx context.Context, in *ByID) (api.ArchivedDetail, error) {
		s.catchUp(in.ID)
		return s.History.Detail(ctx, in.ID)
	}
	answer(s, "GET"+path, "Describe a conversation", detail)
	answer(s, "GET"+path+"/items", "Read a page of items onwards from a position", func(ctx context.Context, in *onwardInput) (transcript.OnwardPage, error) {
		s.catchUp(in.ID)
		return transcript.PageFrom(ctx, s.DB, in.ID, in.From)
	})
	serve[api.ArchivedTranscript](s, "GET"+path+"/json", "Export a conversation with all its items, in full", "application/json",
		func(ctx context.Context, in *ByID) (http.HandlerFunc, error) {
			head, err := detail(ctx, in)
			return func(w http.ResponseWriter, _ *http.Request) {
				writeWithItems(w, "conversation", head, transcript.All(ctx, s.DB, in.ID, 0))
			}, err
		})
	serve[string](s, "GET"+path+"/markdown", "Export a conversation for people to read", "text/markdown",
		func(ctx context.Context, in *ByID) (http.HandlerFunc, error) {
			head, err := detail(ctx, in)
			return func(w http.ResponseWriter, _ *http.Request) {
				if s.History.WriteMarkdown(ctx, w, head) != nil {
					panic(http.ErrAbortHandler) // the status has gone; a broken reply is how the client learns
				}
			}, err
		})
	answer(s, "POST"+path+"/continue", "Carry on from a conversation in a tab", func(ctx context.Context, in *tabBody[api.Continuation]) (api.Tab, error) {
		return s.History.Continue(ctx, s.Tabs, in.ID, in.Body)
	})
	act(s, "DELETE"+path, "Delete a conversation for good", func(ctx context.Context, in *ByID) error {
		if err := s.Tabs.Forget(in.ID, func() error { return s.History.Delete(ctx, in.ID) }); err != nil {
			return err
		}
		return s.History.Scrub(context.WithoutCancel(ctx)) // also if the phone does not wait for it
	})
}

func (s *Server) memoryRoutes() {
	answer(s, "GET /api/history/memories", "List the backed-up files with their versions", func(ctx context.Context, _ *none) ([]api.MemoryFile, error) {
		return memory.Files(ctx, s.DB)
	})
	answer(s, "GET /api/history/memories/{version}", "Read a version, and how it differs from the one before", func(ctx context.Context, in *versionInput) (api.MemoryText, error) {
		return memory.Version(ctx, s.DB, in.Version)
	})
	answer(s, "POST /api/history/memories", "Back up guidelines, agents, commands and memory", func(ctx context.Context, _ *none) (api.MemoryBackup, error) {
		args, err := agents.UserArgs(s.Settings, "junie", s.Env())
		if err != nil {
			return api.MemoryBackup{}, err
		}
		return s.History.BackUpMemory(ctx, args)
	})
}
