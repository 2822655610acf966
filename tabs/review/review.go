// Package review is how a user judges a tab's work: its changes, rewinding it, and its own worktree.
package review

import (
	"context"
	"log/slog"
	"sync"

	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/internal/transcript"
	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/git"
	"reins/tabs"
)

// Parts is what a Service works with.
type Parts struct {
	DB         *store.DB
	Settings   *settings.Settings
	Tabs       *tabs.Manager
	Supervisor *proc.Supervisor
	// Env returns the environment of a worktree's set-up command.
	Env func() proc.Env
	// WorktreesDir holds the worktrees.
	WorktreesDir string
}

// Service is a tabs.Observer, and answers for every tab.
type Service struct {
	Parts
	checkpoints *checkpoint.Store
	// rewinding lets one rewind or undo run at a time, so that a repeated request finds the first one done.
	rewinding sync.Mutex
	// setups maps a worktree's folder to its running set-up.
	setups sync.Map
}

// New returns a Service. It must observe the tabs' turns.
func New(parts Parts) *Service {
	return &Service{Parts: parts, checkpoints: checkpoint.NewStore(parts.DB, parts.Tabs.Flush)}
}

// BeforeTurn waits for the worktree's set-up, if any, and takes a checkpoint.
func (s *Service) BeforeTurn(ctx context.Context, tab api.Tab, message transcript.Item) string {
	s.awaitSetup(ctx, tab.Dir)
	if err := s.checkpoints.Begin(ctx, tab.ID, tab.Dir, message); err != nil {
		slog.Warn("cannot store a checkpoint", "tab", tab.ID, "cause", err)
	}
	return ""
}

// AfterTurn records what the turn left.
func (s *Service) AfterTurn(ctx context.Context, tab api.Tab, _ transcript.Item) {
	if err := s.checkpoints.End(ctx, tab.ID, tab.Dir); err != nil {
		slog.Warn("cannot complete a checkpoint", "tab", tab.ID, "cause", err)
	}
}

// Folder returns a tab's folder, which must be in a git repository.
func (s *Service) Folder(ctx context.Context, id string) (git.Folder, error) {
	tab, err := s.Tabs.Get(id)
	if err != nil {
		return git.Folder{}, err
	}
	return git.Open(ctx, tab.Dir)
}
