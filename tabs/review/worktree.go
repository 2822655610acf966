package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/settings"
	"reins/internal/workspace"
	"reins/internal/workspace/publish"
	"reins/internal/workspace/worktree"
)

func worktreeName(dir string) string { return "worktree/" + dir }

func (s *Service) worktreeOf(id string) (worktree.Worktree, error) {
	tab, err := s.Tabs.Get(id)
	if err != nil {
		return worktree.Worktree{}, err
	}
	own := settings.Recall[worktree.Worktree](s.Settings, worktreeName(tab.Dir))
	if own.Top == "" {
		return own, fault.NotFound("this tab has no worktree of its own; `reins tab new --worktree` opens one that has")
	}
	return own, nil
}

// Projects returns the folders with each worktree replaced by its project, and none twice.
func (s *Service) Projects(folders []string) []string {
	projects := []string{}
	for _, dir := range folders {
		dir = cmp.Or(settings.Recall[worktree.Worktree](s.Settings, worktreeName(dir)).Project, dir)
		if !slices.Contains(projects, dir) {
			projects = append(projects, dir)
		}
	}
	return projects
}

// Worktree returns a tab's worktree, with all that it holds and its base does not.
func (s *Service) Worktree(ctx context.Context, tab string) (api.WorktreeState, error) {
	own, err := s.worktreeOf(tab)
	if err != nil {
		return api.WorktreeState{}, err
	}
	work, err := own.Work(ctx)
	return api.WorktreeState{Worktree: own, UnmergedWork: work}, err
}

// idleTabsIn returns the tabs in a worktree, open and closed, provided that none is at work.
func (s *Service) idleTabsIn(own worktree.Worktree) ([]api.Tab, error) {
	inside := slices.DeleteFunc(slices.Concat(s.Tabs.List(false), s.Tabs.List(true)), func(tab api.Tab) bool {
		_, inside := workspace.Within(own.Top, tab.Dir)
		return !inside
	})
	if slices.ContainsFunc(inside, func(tab api.Tab) bool { return tab.State != api.Idle }) {
		return nil, fault.Conflict("an agent is working in this worktree: wait for it, or stop it")
	}
	return inside, nil
}

// Merge brings a tab's worktree into the branch that it was made from.
func (s *Service) Merge(ctx context.Context, tab string, request api.MergeRequest) (api.MergeOutcome, error) {
	ctx, cancel := publish.Steady(ctx)
	defer cancel()
	own, err := s.worktreeOf(tab)
	if err != nil {
		return api.MergeOutcome{}, err
	}
	if _, err := s.idleTabsIn(own); err != nil {
		return api.MergeOutcome{}, err
	}
	conflicts, err := own.Merge(ctx, request.Message)
	if err != nil {
		return api.MergeOutcome{}, err
	}
	if len(conflicts) == 0 {
		s.notice(tab, fmt.Sprintf("Merged %s into %s.", own.Branch, own.Base))
		return api.MergeOutcome{}, nil
	}
	return api.MergeOutcome{Conflicts: conflicts, Prompt: fmt.Sprintf(
		"This branch conflicts with the branch %q in these files:\n\n- %s\n\n"+
			"Merge that branch into this one, unless such a merge is already in progress. Resolve each conflict so that "+
			"the intent of both sides is kept, check that the result works, and commit the merge. Change no other branch.",
		own.Base, strings.Join(conflicts, "\n- "))}, nil
}

// DiscardWorktree deletes a tab's worktree and branch, and closes the tabs in it. The
// fingerprint is that of the work which the user saw and agreed to lose.
func (s *Service) DiscardWorktree(ctx context.Context, tab, fingerprint string) error {
	ctx, cancel := publish.Steady(ctx)
	defer cancel()
	state, err := s.Worktree(ctx, tab)
	if err != nil {
		return err
	}
	inside, err := s.idleTabsIn(state.Worktree)
	if err != nil {
		return err
	}
	if state.Fingerprint != fingerprint {
		return fault.Conflict("the worktree has changed since you looked: see again what would be lost")
	}
	s.stopSetup(state.Dir)
	for _, tab := range inside {
		if err := errors.Join(s.Tabs.Close(tab.ID), s.checkpoints.Forget(ctx, tab.ID)); err != nil {
			return err
		}
	}
	if err := state.Remove(ctx); err != nil {
		return err
	}
	return s.Settings.Remember(worktreeName(state.Dir), nil)
}
