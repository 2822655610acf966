package app

import (
	"context"
	"log/slog"

	"reins/history"
)

func (a *App) startHistory(ctx context.Context) error {
	a.History = &history.Archive{DB: a.DB, Env: a.Env, Keys: a.Keys, Attachments: a.path("attachments"), Topics: a.Topics}
	a.Tabs.AtWork = a.History.NoteTurn
	a.background(ctx, history.NewFollower(a.History, a.Settings).Run)
	a.background(ctx, func(ctx context.Context) {
		if err := a.History.Scrub(ctx); err != nil && ctx.Err() == nil {
			slog.Error("cannot overwrite the words of deleted conversations", "cause", err)
		}
	})
	return nil
}
