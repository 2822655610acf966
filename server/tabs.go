package server

import (
	"context"
	"fmt"

	"reins/internal/api"
	"reins/tabs"
)

type tabListInput struct {
	Closed bool `query:"closed"`
}

func (s *Server) tabRoutes() {
	answer(s, "GET /api/tabs", "List the open tabs, or the closed ones", func(_ context.Context, in *tabListInput) ([]api.Tab, error) {
		return s.Tabs.List(in.Closed), nil
	})
	answer(s, "POST /api/tabs", "Open a tab", s.createTab)
	answer(s, "POST /api/tabs/adopt", "Open a tab on a past session", func(ctx context.Context, in *body[api.Adoption]) (api.Tab, error) {
		return s.Tabs.Adopt(ctx, in.Body)
	})
	answer(s, "GET /api/tabs/{id}", "Read a tab", func(_ context.Context, in *ByID) (api.Tab, error) {
		return s.Tabs.Get(in.ID)
	})
	answer(s, "PATCH /api/tabs/{id}", "Change a tab's title, agent or settings", s.changeTab)
	answer(s, "POST /api/tabs/{id}/fork", "Open a tab on a copy of this one's session", func(ctx context.Context, in *ByID) (api.Tab, error) {
		return s.Tabs.Fork(ctx, in.ID)
	})
	for _, verb := range []struct {
		name, summary string
		do            func(*tabs.Manager, string) error
	}{
		{"stop", "Stop the running turn and hold the queue", (*tabs.Manager).Stop},
		{"resume", "Let a held queue run", (*tabs.Manager).Resume},
		{"close", "Close a tab and end its agent", (*tabs.Manager).Close},
		{"reopen", "Reopen a closed tab", (*tabs.Manager).Reopen},
		{"warm", "Start a tab's agent ahead of a message", (*tabs.Manager).Warm},
		{"measure", "Ask the agent for the account's balance", (*tabs.Manager).Measure},
		{"seen", "Mark a tab as read", (*tabs.Manager).Seen},
	} {
		act(s, "POST /api/tabs/{id}/"+verb.name, verb.summary, func(_ context.Context, in *ByID) error { return verb.do(s.Tabs, in.ID) })
	}
}

func (s *Server) createTab(ctx context.Context, in *body[api.NewTab]) (api.Tab, error) {
	tab, err := s.Review.CreateTab(ctx, in.Body)
	return tab, s.audited(ctx, err, "opened a tab", describeLevel(tab))
}

func (s *Server) changeTab(ctx context.Context, in *tabBody[api.TabChange]) (api.Tab, error) {
	tab, err := s.Tabs.Change(in.ID, in.Body)
	if in.Body.Level == nil && in.Body.Plan == nil {
		return tab, err
	}
	return tab, s.audited(ctx, err, "changed a level", describeLevel(tab))
}

func describeLevel(tab api.Tab) string {
	level := string(tab.Level)
	if tab.Plan {
		level += " with Plan"
	}
	return fmt.Sprintf("%s at %s in %s", tab.Agent, level, tab.Dir)
}
