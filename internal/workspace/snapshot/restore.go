package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"reins/internal/workspace/git"
)

// Restore makes the chosen files, which must be as in the tree now, what they are in the
// tree target. It returns those that it left because something else stands in their place.
func Restore(ctx context.Context, folder git.Folder, now, target string, chosen Set) (blocked []string, err error) {
	changes, err := compare(ctx, folder, now, target)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder.Path())
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	// Removals go first, since a file may be taking the place of a folder, or the reverse.
	for _, change := range changes {
		if chosen[change.Path] && change.Deleted {
			if err := remove(root, change.Path); err != nil {
				return nil, err
			}
		}
	}
	var entries strings.Builder
	private := map[string]fs.FileMode{}
	for _, change := range changes {
		if !chosen[change.Path] || change.Deleted {
			continue
		}
		if obstructed(root, change) {
			blocked = append(blocked, change.Path)
			continue
		}
		if info, err := root.Lstat(change.Path); err == nil && info.Mode().IsRegular() && info.Mode()&0o007 == 0 {
			private[change.Path] = info.Mode().Perm() | 0o700
		}
		entries.WriteString(change.newMode + " " + change.newBlob + "\t" + folder.FromTop(change.Path) + "\x00")
	}
	err = withIndex(folder, func(index git.Folder) error {
		_, err := index.Fed(entries.String()).Run(ctx, scratch("update-index", "-z", "--index-info")...)
		if err == nil {
			_, err = index.Run(ctx, scratch("checkout-index", "--all", "--force")...)
		}
		return err
	})
	// Git writes a file anew, readable by all.
	for name, allowed := range private {
		if info, statErr := root.Lstat(name); statErr == nil && info.Mode().IsRegular() {
			err = errors.Join(err, root.Chmod(name, info.Mode().Perm()&allowed))
		}
	}
	return blocked, err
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
