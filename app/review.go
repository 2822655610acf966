package app

import (
	"context"

	"reins/internal/workspace/git"
	"reins/tabs/review"
)

func (a *App) startReview(context.Context) error {
	git.Env = a.Env // A project's hooks get no model keys.
	a.Review = review.New(review.Parts{
		DB: a.DB, Settings: a.Settings, Tabs: a.Tabs, Supervisor: a.supervisor, Env: a.Env, WorktreesDir: a.path("worktrees"),
	})
	a.Tabs.Observers = append(a.Tabs.Observers, a.Review)
	a.atClose(a.Review.Close)
	return nil
}
