package snapshot

import (
	"context"
	"path"
	"slices"
	"strings"

	"reins/internal/workspace/git"
)

// refPrefix is outside what git fetches, pushes or lists as branches. The refs name
// trees, not commits, so `git log --all` does not show them either.
const refPrefix = "refs/reins/"

// Keep saves trees from git's garbage collection, on behalf of an owner.
func Keep(ctx context.Context, repo git.Repo, owner string, trees ...string) error {
	var script strings.Builder
	for _, tree := range slices.Compact(slices.Sorted(slices.Values(trees))) {
		script.WriteString("update " + refPrefix + owner + "/" + tree + " " + tree + "\n")
	}
	_, err := repo.Fed(script.String()).Run(ctx, scratch("update-ref", "--stdin")...)
	return err
}

// KeepOnly lets go of all the owner's other trees.
func KeepOnly(ctx context.Context, repo git.Repo, owner string, trees []string) error {
	refs, err := repo.Run(ctx, "for-each-ref", "--format=%(refname)", refPrefix+owner+"/")
	if err != nil {
		return err
	}
	var script strings.Builder
	for ref := range strings.FieldsSeq(refs) {
		if !slices.Contains(trees, path.Base(ref)) {
			script.WriteString("delete " + ref + "\n")
		}
	}
	_, err = repo.Fed(script.String()).Run(ctx, scratch("update-ref", "--stdin")...)
	return err
}
