package review

import (
	"context"
	"fmt"
	"slices"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/git"
	"reins/internal/workspace/publish"
	"reins/internal/workspace/snapshot"
)

// Changes lists the files that changed in a tab's folder, and says what can be done with them.
func (s *Service) Changes(ctx context.Context, tab string, scope api.ChangeScope) (api.Review, error) {
	folder, err := s.Folder(ctx, tab)
	if err != nil {
		return api.Review{}, err
	}
	now, err := snapshot.Take(ctx, folder)
	if err != nil {
		return api.Review{}, err
	}
	review := api.Review{Branch: now.Branch, PullRequests: publish.CanOpenPullRequest()}
	if scope == api.LastTurn {
		review.Comparison, err = s.checkpoints.LastTurn(ctx, tab, folder, now)
	} else {
		review.Comparison, err = checkpoint.Uncommitted(ctx, folder, now)
	}
	if err != nil {
		return review, err
	}
	if own, err := s.worktreeOf(tab); err == nil {
		review.Worktree = &own
	}
	if now.Branch.Name != "" && now.Branch.Head != "" {
		review.Remote, err = publish.Remote(ctx, folder, now.Branch.Name)
	}
	return review, err
}

// Discard takes back the changes to some files, in a way that can be undone.
func (s *Service) Discard(ctx context.Context, tab string, request api.DiscardRequest) (checkpoint.Restored, error) {
	ctx, cancel := publish.Steady(ctx)
	defer cancel()
	folder, err := s.Folder(ctx, tab)
	if err != nil {
		return checkpoint.Restored{}, err
	}
	if request.Scope == api.Uncommitted {
		if err := requireBase(ctx, folder, request.From); err != nil {
			return checkpoint.Restored{}, err
		}
	}
	done, err := s.checkpoints.Restore(ctx, tab, folder, checkpoint.Discard, request.To, request.From, request.Paths)
	if err != nil || request.Scope != api.Uncommitted || len(done.Paths) == 0 {
		return done, err
	}
	// What was staged would otherwise go into the next commit made in a terminal.
	_, err = folder.Fed(git.Records(done.Paths, folder.Spec)).Run(ctx, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
	if err != nil {
		return done, fmt.Errorf("the files were discarded, but what was staged of them still is: %w", err)
	}
	return done, nil
}

// requireBase refuses a list of uncommitted changes that a commit has overtaken.
func requireBase(ctx context.Context, folder git.Folder, tree string) error {
	if head, err := folder.Line(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{tree}"); err == nil && head != tree {
		return fault.Conflict("there has been a commit since you looked: look at the changes again")
	}
	return nil
}

// only returns the paths that are among the changes.
func only(paths []string, changes []snapshot.FileChange) []string {
	offered := snapshot.SetOf(snapshot.Paths(changes))
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !offered[path] })
}
