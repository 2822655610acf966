package worktree

import (
	"cmp"
	"context"
	"errors"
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
	top := git.Repo{Dir: w.Top}
	if top.Merging(ctx) {
		message = cmp.Or(message, "Merge "+w.Base+" into "+w.Branch)
	}
	if len(work.Uncommitted) > 0 || top.Merging(ctx) {
		if err := commitAll(ctx, top, message, work); err != nil {
			return nil, err
		}
	}
	if _, err := top.Run(ctx, "merge", "--quiet", "--ff", "--no-edit", "--message=Merge "+w.Base+" into "+w.Branch, "refs/heads/"+w.Base); err != nil {
		conflicts, listErr := w.conflicts(ctx)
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

// commitAll commits the files that the user was shown, and so not the very large ones.
func commitAll(ctx context.Context, top git.Repo, message string, work UnmergedWork) error {
	if strings.TrimSpace(message) == "" {
		return fault.Invalid("the worktree has uncommitted changes: give a message to commit them with")
	}
	if err := (git.Folder{Repo: top}).Stage(ctx, snapshot.Paths(work.Uncommitted)); err != nil {
		return err
	}
	_, err := top.Fed(message).Run(ctx, "commit", "--quiet", "--file=-")
	return err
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
