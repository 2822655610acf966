package app

import (
	"context"

	"reins/history"
)

func (a *App) startHistory(ctx context.Context) error {
	a.History = &history.Archive{DB: a.DB, Env: a.Env, Keys: a.Keys, Attachments: a.path("attachments"), Topics: a.Topics}
	a.Tabs.AtWork = a.History.NoteTurn
	a.background(ctx, history.NewFollower(a.History, a.Settings).Run)
	return nil
}
