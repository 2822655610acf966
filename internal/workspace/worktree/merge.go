package worktree

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"reins/internal/fault"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// Merge brings the worktree's work into its base, committing what is uncommitted with this
// message first. The base is merged into the worktree and then moved forward, so a conflict
// never reaches the user's own checkout. On a conflict it returns the files, and merges nothing.
func (w Worktree) Merge(ctx context.Context, message string) (conflicts []string, err error) {
	work, err := w.Work(ctx)
	switch {
	case err != nil || len(work.Conflicts) > 0:
		return work.Conflicts, err
	case !w.hasBranch(ctx, w.Base):
		return nil, fault.Conflict("the branch %s no longer exists: push %s, or merge it in a terminal", w.Base, w.Branch)
	case len(work.Commits)+len(work.Uncommitted) == 0:
		return nil, fault.Conflict("there is nothing to merge: %s has all of this work", w.Base)
	}
	top := w.top()
	if _, err := top.Run(ctx, "merge-base", "--is-ancestor", "refs/heads/"+w.Branch, "HEAD"); err != nil && w.hasBranch(ctx, w.Branch) {
		return nil, fault.Conflict("the worktree in %s has left %s, or is in the middle of a rebase: ask the agent to return to that branch", w.Top, w.Branch)
	}
	if message = strings.TrimSpace(message); top.Merging(ctx) {
		message = cmp.Or(message, "Merge "+w.Base+" into "+w.Branch)
	} else if message == "" && len(work.Uncommitted) > 0 {
		return nil, fault.Invalid("the worktree has uncommitted changes: give a message to commit them with (-m on the command line)")
	}
	if err := stageShown(ctx, top, work); err != nil {
		return nil, err
	}
	if len(work.Uncommitted) > 0 || top.Merging(ctx) {
		if _, err := top.Fed(message).Run(ctx, "commit", "--quiet", "--file=-"); err != nil {
			return nil, err
		}
	}
	if _, err := top.Run(ctx, "merge", "--quiet", "--ff", "--no-edit", "--message=Merge "+w.Base+" into "+w.Branch, "refs/heads/"+w.Base); err != nil {
		conflicts, listErr := top.Conflicts(ctx)
		if listErr != nil || len(conflicts) == 0 {
			return nil, errors.Join(err, listErr)
		}
		_, err = top.Run(ctx, "merge", "--abort")
		return conflicts, err
	}
	merged, err := top.Line(ctx, "rev-parse", "HEAD")
	if err != nil {
		return nil, err
	}
	return nil, w.advanceBase(ctx, merged)
}

// stageShown makes the index hold the files as the user was shown them: not the ignored or very large
// ones, and not a version that was staged and has since been taken back.
func stageShown(ctx context.Context, top git.Folder, work UnmergedWork) error {
	status, err := top.Status(ctx)
	if err != nil {
		return err
	}
	shown := snapshot.Snapshot{Omitted: work.Ignored}
	return top.Stage(ctx, slices.DeleteFunc(slices.Concat(status.Deleted, status.Changed), func(path string) bool { return !shown.Covers(path) }))
}

// advanceBase moves the base forward, with its files wherever it is checked out.
// Git refuses if that would overwrite uncommitted work.
func (w Worktree) advanceBase(ctx context.Context, commit string) error {
	project, base := git.Repo{Dir: w.Project}, "refs/heads/"+w.Base
	checkout, err := project.Line(ctx, "for-each-ref", "--format=%(worktreepath)", base)
	if err != nil {
		return err
	}
	if checkout == "" {
		_, err = project.Run(ctx, "fetch", "--quiet", ".", commit+":"+base)
	} else {
		_, err = git.Repo{Dir: checkout}.Run(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit)
	}
	return err
}
