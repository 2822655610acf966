package server

import (
	"context"
	"net/http"
	"time"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/proc"
	"reins/internal/terminal"
	"reins/server/stream"
)

type terminalInput[T any] struct {
	ID   string `path:"id"`
	Body T
}

func (s *Server) terminalRoutes() {
	answer(s, "POST /api/tabs/{id}/terminal", "Return the shell in a tab's folder, starting it if need be", s.openShell)
	act(s, "POST /api/terminals/{id}/input", "Type in a terminal, or resize it", func(_ context.Context, in *terminalInput[api.TerminalInput]) error {
		t, err := s.Terminals.Find(in.ID)
		if err != nil {
			return err
		}
		return t.Send(in.Body)
	})
	serve[api.TerminalOutput](s, "POST /api/terminals/{id}/output", "Follow what a terminal draws", "text/event-stream",
		func(_ context.Context, in *terminalInput[api.TerminalCursor]) (http.HandlerFunc, error) {
			t, err := s.Terminals.Find(in.ID)
			return func(w http.ResponseWriter, r *http.Request) { followTerminal(r.Context(), w, t, in.Body.Offset) }, err
		})
}

func (s *Server) openShell(ctx context.Context, in *ByID) (api.TerminalID, error) {
	tab, err := s.Tabs.Get(in.ID)
	if err != nil {
		return api.TerminalID{}, err
	}
	if tab.Closed {
		return api.TerminalID{}, fault.Conflict("this tab is closed; reopen it first")
	}
	shell := proc.UserShell(s.Env())
	shell.Dir = tab.Dir
	t, err := s.Terminals.Open(tab.ID, shell)
	if err != nil {
		return api.TerminalID{}, err
	}
	return api.TerminalID{ID: t.ID}, s.audited(ctx, nil, "opened a terminal", tab.Dir)
}

func followTerminal(ctx context.Context, w http.ResponseWriter, t *terminal.Terminal, offset int64) {
	for events := stream.NewWriter(w); ; {
		changed := t.Changed.Next()
		output := t.Since(offset)
		if offset = output.Offset; events.Send(output) != nil || output.Ended {
			return
		}
		select {
		case <-changed:
		case <-time.After(stream.Heartbeat):
		case <-ctx.Done():
			return
		}
	}
}
