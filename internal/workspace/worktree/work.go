package worktree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// UnmergedWork is all that a worktree holds and its base does not: what merging
// would bring, and discarding would lose.
type UnmergedWork struct {
	Commits     []string              `json:"commits,omitempty" doc:"Their short ids and subjects, newest first"`
	Uncommitted []snapshot.FileChange `json:"uncommitted,omitempty"`
	Ignored     []string              `json:"ignored,omitempty" doc:"Ignored files and folders, very large files, submodules and nested repositories"`
	Conflicts   []string              `json:"conflicts,omitempty" doc:"The unresolved files of a merge in progress"`
	Fingerprint string                `json:"fingerprint" doc:"Changes with any of this but the ignored files"`
}

// Work returns what the worktree holds now. Its folder may have been deleted by hand.
func (w Worktree) Work(ctx context.Context) (UnmergedWork, error) {
	var work UnmergedWork
	var now snapshot.Snapshot
	var tips []string
	if exists(w.Top) {
		top := w.top()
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
		if work.Conflicts, err = top.Conflicts(ctx); err != nil {
			return work, err
		}
		submodules, err := w.submodules(ctx)
		if err != nil {
			return work, err
		}
		work.Ignored = slices.Concat(now.Omitted, slices.DeleteFunc(submodules, func(path string) bool { return !now.Covers(path) }))
		tips = append(tips, now.Branch.Head)
	}
	// The agent may have left the branch, and either may have been deleted.
	args := slices.Concat([]string{"log", "-z", "--no-show-signature", "--format=%h %s", "--ignore-missing"},
		tips, []string{"refs/heads/" + w.Branch, "^refs/heads/" + w.Base, "--"})
	var err error
	work.Commits, err = git.Repo{Dir: w.Project}.List(ctx, args...)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", work.Commits, now.Skipped, now.Tree))
	work.Fingerprint = hex.EncodeToString(sum[:])
	return work, err
}

func (w Worktree) top() git.Folder { return git.Folder{Repo: git.Repo{Dir: w.Top}} }

// submodules returns those that are checked out. Each is a clone of the worktree's own, and its commits go with it.
func (w Worktree) submodules(ctx context.Context) (paths []string, err error) {
	entries, err := w.top().Files(ctx, "--stage")
	for _, entry := range entries {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, git.SubmoduleMode) && exists(filepath.Join(w.Top, path, ".git")) {
			paths = append(paths, path)
		}
	}
	return paths, err
}
