package server

import (
	"cmp"
	"context"

	"reins/internal/api"
	"reins/internal/transcript"
	"reins/server/auth"
)

type editInput struct {
	ByItem
	Body api.Edit
}

type answerInput struct {
	ByItem
	Body api.Answer
}

func (s *Server) messageRoutes() {
	answer(s, "POST /api/tabs/{id}/messages", "Send a message", func(_ context.Context, in *tabBody[api.Message]) (transcript.Item, error) {
		return s.Tabs.Send(in.ID, in.Body)
	})
	act(s, "PATCH /api/tabs/{id}/messages/{item}", "Edit a queued message", func(_ context.Context, in *editInput) error {
		return s.Tabs.EditQueued(in.ID, in.Item, in.Body.Text)
	})
	act(s, "DELETE /api/tabs/{id}/messages/{item}", "Remove a queued message", func(_ context.Context, in *ByItem) error {
		return s.Tabs.RemoveQueued(in.ID, in.Item)
	})
	act(s, "POST /api/tabs/{id}/messages/{item}/retry", "Send a failed message again", func(_ context.Context, in *ByItem) error {
		return s.Tabs.Retry(in.ID, in.Item)
	})
	answer(s, "GET /api/tabs/{id}/messages/{item}/outcome", "Wait for what comes of a message", func(ctx context.Context, in *ByItem) (api.TurnOutcome, error) {
		return s.Tabs.Await(ctx, in.ID, in.Item)
	})
	act(s, "POST /api/tabs/{id}/answers/{item}", "Answer an approval, a plan or a question", s.answerRequest)
}

func (s *Server) answerRequest(ctx context.Context, in *answerInput) error {
	item, err := s.Tabs.Answer(in.ID, in.Item, in.Body, auth.CallerOf(ctx).Name)
	if item.Kind == transcript.Question {
		return err
	}
	return s.audited(ctx, err, string(item.Status)+" a request", cmp.Or(item.Command, item.Title, string(item.Kind)))
}
