package snapshot

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"reins/internal/textfile"
	"reins/internal/workspace"
	"reins/internal/workspace/git"
)

// habit is what a file has that a tree does not record, and that it keeps when git writes it anew.
type habit struct {
	// private is the most that its mode may allow, if others could not read it.
	private fs.FileMode
	// newline is its line end, if git would give it another.
	newline string
}

// inspect compares the files that are about to be replaced with what git would write for them. One that
// differs by more than its line ends could not be brought back, so it is left: a filter drops part of it,
// or git has been told not to look at it (assume-unchanged, skip-worktree, a sparse checkout).
func inspect(ctx context.Context, folder git.Folder, root *os.Root, changes []FileChange) (habits map[string]habit, left map[string]string, err error) {
	habits, left = map[string]habit{}, map[string]string{}
	var names, entries []string
	for _, change := range changes {
		switch info, err := root.Lstat(change.Path); {
		case change.Created:
		case err != nil:
			left[change.Path] = "it is not checked out"
		case info.Mode().IsRegular():
			if info.Mode()&0o007 == 0 {
				habits[change.Path] = habit{private: info.Mode().Perm() | 0o700}
			}
			if info.Size() <= maxFileBytes {
				names, entries = append(names, change.Path), append(entries, change.oldMode+" "+change.oldBlob+"\t"+folder.FromTop(change.Path))
			}
		}
	}
	copies, err := os.MkdirTemp("", "reins-copies-")
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(copies) }()
	if err := checkOut(ctx, folder, entries, "--prefix="+filepath.ToSlash(copies)+"/"); err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		onDisk, err := root.ReadFile(name)
		if err != nil {
			return nil, nil, err
		}
		kept, _ := os.ReadFile(filepath.Join(copies, folder.FromTop(name))) // what is missing differs
		if withNewline(onDisk, "\n") != withNewline(kept, "\n") {
			left[name] = "git hides or filters out some of its content, so no whole copy of it can be kept"
		} else if newline := textfile.Newline(onDisk); newline != textfile.Newline(kept) {
			habits[name] = habit{habits[name].private, newline}
		}
	}
	return habits, left, nil
}

func withNewline(content []byte, newline string) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n", newline)
}

func (h habit) impose(root *os.Root, name string) error {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // it was removed, or is a link now
	}
	if h.private != 0 {
		if err := root.Chmod(name, info.Mode().Perm()&h.private); err != nil {
			return err
		}
	}
	if h.newline == "" {
		return nil
	}
	content, err := root.ReadFile(name)
	if err != nil || workspace.IsBinary(string(content)) {
		return err
	}
	return root.WriteFile(name, []byte(withNewline(content, h.newline)), info.Mode().Perm())
}
