package worktree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// UnmergedWork is all that a worktree holds and its base does not: what merging
// would bring, and discarding would lose.
type UnmergedWork struct {
	Commits     []string              `json:"commits,omitempty" doc:"Their short ids and subjects, newest first"`
	Uncommitted []snapshot.FileChange `json:"uncommitted,omitempty"`
	Ignored     []string              `json:"ignored,omitempty" doc:"Ignored files and folders, very large files and nested repositories"`
	Conflicts   []string              `json:"conflicts,omitempty" doc:"The unresolved files of a merge in progress"`
	Fingerprint string                `json:"fingerprint" doc:"Changes with any of this"`
}

// Work returns what the worktree holds now. Its folder may have been deleted by hand.
func (w Worktree) Work(ctx context.Context) (UnmergedWork, error) {
	var work UnmergedWork
	var now snapshot.Snapshot
	var tips []string
	if exists(w.Top) {
		top := git.Folder{Repo: git.Repo{Dir: w.Top}}
		var err error
		if now, err = snapshot.Take(ctx, top); err != nil {
			return work, err
		}
		committed, err := snapshot.Base(ctx, top, now.Branch.Head)
		if err != nil {
			return work, err
		}
		if work.Uncommitted, err = snapshot.Changes(ctx, top, committed, now.Tree); err != nil {
			return work, err
		}
		if work.Conflicts, err = w.conflicts(ctx); err != nil {
			return work, err
		}
		work.Ignored, tips = now.Omitted, append(tips, now.Branch.Head)
	}
	// The agent may have left the branch, and either may have been deleted.
	args := slices.Concat([]string{"log", "-z", "--no-show-signature", "--format=%h %s", "--ignore-missing"},
		tips, []string{"refs/heads/" + w.Branch, "^refs/heads/" + w.Base, "--"})
	var err error
	work.Commits, err = git.Repo{Dir: w.Project}.List(ctx, args...)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %s", work.Commits, now.Tree))
	work.Fingerprint = hex.EncodeToString(sum[:])
	return work, err
}

func (w Worktree) conflicts(ctx context.Context) ([]string, error) {
	return git.Repo{Dir: w.Top}.List(ctx, "diff", "--name-only", "-z", "--diff-filter=U")
}
