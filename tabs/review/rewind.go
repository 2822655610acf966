package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/transcript"
	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/git"
	"reins/internal/workspace/publish"
)

// rewind is a rewind that has been worked out. Its folder is empty outside git.
type rewind struct {
	checkpoint.Comparison
	dir     string
	folder  git.Folder
	message transcript.Item
}

// PreviewRewind returns what a rewind to just before a message would do to the files.
func (s *Service) PreviewRewind(ctx context.Context, tab, item string) (checkpoint.Comparison, error) {
	plan, err := s.planRewind(ctx, tab, item)
	return plan.Comparison, err
}

func (s *Service) planRewind(ctx context.Context, id, item string) (plan rewind, err error) {
	if plan.message, err = s.Tabs.RewindPoint(id, item); err != nil {
		return plan, err
	}
	tab, err := s.Tabs.Get(id)
	if err != nil {
		return plan, err
	}
	plan.dir = tab.Dir
	var outsideGit error
	if plan.folder, outsideGit = git.Open(ctx, tab.Dir); outsideGit != nil {
		plan.Comparison = checkpoint.Nothing("Only the conversation goes back: " + outsideGit.Error())
	} else {
		plan.Comparison, err = s.checkpoints.PlanRewind(ctx, id, plan.folder, plan.message)
	}
	return plan, err
}

// Rewind takes a tab's conversation, and the chosen files, back to just before a message.
func (s *Service) Rewind(ctx context.Context, tab, item string, request api.RewindRequest) (checkpoint.Restored, error) {
	ctx, cancel := publish.Steady(ctx)
	defer cancel()
	s.rewinding.Lock()
	defer s.rewinding.Unlock()
	done := checkpoint.Restored{Paths: []string{}}
	plan, err := s.planRewind(ctx, tab, item)
	if err != nil {
		return done, err
	}
	// Files go first: they can be brought back if the conversation then refuses.
	if paths := only(request.Paths, plan.Files); len(paths) > 0 {
		if done, err = s.checkpoints.Restore(ctx, tab, plan.folder, checkpoint.Rewind, plan.From, plan.To, paths); err != nil {
			return done, fault.Conflict("the rewind stopped before the conversation was touched; Changes can undo what it did to files: %w", err)
		}
	}
	cut, err := s.Tabs.Rewind(tab, item)
	if err != nil {
		if done.Undo != 0 {
			_, undoErr := s.checkpoints.Undo(ctx, tab, plan.folder, done.Undo)
			err = errors.Join(err, undoErr)
		}
		return checkpoint.Restored{}, err
	}
	done.Left = append(plan.Left, done.Left...)
	notice := fmt.Sprintf("Rewound to here. Files taken back: %d. Left alone: %d.", len(done.Paths), len(done.Left))
	encoded, err := json.Marshal(cut)
	if err == nil {
		done.Undo, err = s.checkpoints.Rewound(ctx, tab, plan.dir, plan.message, done.Undo, encoded)
	}
	return done, errors.Join(err, s.Tabs.Notice(tab, notice))
}
