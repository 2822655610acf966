package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"reins/internal/workspace/git"
)

// Restore makes the chosen files, which must be as in the tree now, what they are in the
// tree target. It returns those that it left, each with the reason.
func Restore(ctx context.Context, folder git.Folder, now, target string, chosen Set) (left map[string]string, err error) {
	changes, err := compare(ctx, folder, now, target)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(change FileChange) bool { return !chosen[change.Path] })
	root, err := os.OpenRoot(folder.Path())
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	habits, left, err := inspect(ctx, folder, root, changes)
	if err != nil {
		return nil, err
	}
	// Removals go first, since a file may be taking the place of a folder, or the reverse.
	for _, change := range changes {
		if change.Deleted && left[change.Path] == "" {
			if err := remove(root, change.Path); err != nil {
				return nil, err
			}
		}
	}
	var entries []string
	for _, change := range changes {
		switch {
		case change.Deleted || left[change.Path] != "":
		case obstructed(root, change):
			left[change.Path] = "something else is in its place"
		default:
			entries = append(entries, change.newMode+" "+change.newBlob+"\t"+folder.FromTop(change.Path))
		}
	}
	err = checkOut(ctx, folder, entries)
	for name, habit := range habits {
		err = errors.Join(err, habit.impose(root, name))
	}
	return left, err
}

// checkOut writes "mode id\tpath" entries as files, through the repository's filters.
func checkOut(ctx context.Context, folder git.Folder, entries []string, options ...string) error {
	return withIndex(ctx, folder, entries, func(index git.Folder) error {
		_, err := index.Run(ctx, append(scratch("checkout-index", "--all", "--force"), options...)...)
		return err
	})
}

// remove deletes a file and the folders that this leaves empty, as git does.
func remove(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

// obstructed reports whether git would have to destroy something unrecorded to write a file:
// a folder in its place, or a file or link in the place of one of its folders.
func obstructed(root *os.Root, change FileChange) bool {
	for dir := path.Dir(change.Path); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err == nil && !info.IsDir() {
			return true
		}
	}
	info, err := root.Lstat(change.Path)
	if err == nil && info.IsDir() {
		return root.Remove(change.Path) != nil
	}
	return err == nil && change.Created
}
