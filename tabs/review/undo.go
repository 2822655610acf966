package review

import (
	"context"
	"encoding/json"
	"errors"

	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/git"
	"reins/internal/workspace/publish"
	"reins/tabs"
)

// Undoable lists a tab's latest discards and rewinds, newest first.
func (s *Service) Undoable(ctx context.Context, tab string) ([]checkpoint.Restoration, error) {
	if _, err := s.Tabs.Get(tab); err != nil {
		return nil, err
	}
	return s.checkpoints.Undoable(ctx, tab)
}

// Undo brings back what a discard or a rewind replaced.
func (s *Service) Undo(ctx context.Context, tab string, id int64) (checkpoint.Restored, error) {
	ctx, cancel := publish.Steady(ctx)
	defer cancel()
	s.rewinding.Lock()
	defer s.rewinding.Unlock()
	restoration, err := s.checkpoints.Restoration(ctx, tab, id)
	var folder git.Folder
	if err == nil && len(restoration.Paths) > 0 {
		folder, err = s.Folder(ctx, tab)
	}
	note := ""
	if err == nil && len(restoration.Cut) > 0 {
		note = "The conversation is back."
		if err = s.undoCut(ctx, tab, restoration); errors.Is(err, tabs.ErrWentOn) && len(restoration.Paths) > 0 {
			note, err = "Only files came back: "+err.Error()+".", nil
		}
	}
	if err != nil {
		return checkpoint.Restored{}, err
	}
	done, err := s.checkpoints.Undo(ctx, tab, folder, id)
	done.Note = note
	return done, err
}

func (s *Service) undoCut(ctx context.Context, tab string, restoration checkpoint.Restoration) error {
	var cut tabs.Cut
	if err := json.Unmarshal(restoration.Cut, &cut); err != nil {
		return err
	}
	if err := s.Tabs.UndoRewind(tab, cut); err != nil {
		return err
	}
	return s.checkpoints.ConversationBack(ctx, restoration.ID)
}
