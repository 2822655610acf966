// Package snapshot records a folder's files as a git tree, compares such trees and
// restores files from them. It touches neither the index, nor a branch, nor the stash.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/fault"
	"reins/internal/workspace/git"
)

const (
	// maxFileBytes leaves out data sets and videos: copying one would hold up a turn and swell the repository.
	maxFileBytes = 32 << 20
	// maxChanged is reached by a build or dependency folder that should have been ignored.
	maxChanged = 20_000
)

// Snapshot is a folder at one moment.
type Snapshot struct {
	// Tree is the last commit's tree with the folder's uncommitted work laid over it.
	Tree string
	// Omitted lists what Tree does not vouch for: ignored, huge and unreadable files, nested
	// repositories and changed submodules. A folder ends with a slash, and "" is the whole folder.
	Omitted []string
	// Skipped lists those of Omitted that git does not ignore.
	Skipped []string
	Branch  git.Branch
}

// Covers reports whether the snapshot knows what was at a path.
func (s Snapshot) Covers(path string) bool {
	return !slices.ContainsFunc(s.Omitted, func(omitted string) bool {
		return omitted == path || omitted == "" || strings.HasSuffix(omitted, "/") && strings.HasPrefix(path+"/", omitted)
	})
}

// Take records a folder. It costs one `git status` and the hashing of what that names:
// `git add` and `git write-tree` would each rewrite an index of the whole repository.
func Take(ctx context.Context, folder git.Folder) (Snapshot, error) {
	status, err := folder.Status(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	if len(status.Changed) > maxChanged {
		return Snapshot{}, fault.Conflict("over %d files are uncommitted: add generated folders to .gitignore, or commit them", maxChanged)
	}
	taken := Snapshot{Omitted: status.Ignored, Branch: status.Branch}
	deleted := status.Deleted
	var changed []string
	for _, path := range status.Changed {
		switch fit, err := fits(filepath.Join(folder.Path(), path)); {
		case errors.Is(err, fs.ErrNotExist):
			deleted = append(deleted, path)
		case fit:
			changed = append(changed, path)
		default:
			taken.Omitted, taken.Skipped = append(taken.Omitted, path), append(taken.Skipped, path)
		}
	}
	entries, err := store(ctx, folder, changed, status.Indexed)
	if err == nil {
		taken.Tree, err = overlay(ctx, folder, status.Head, deleted, entries)
	}
	return taken, err
}

// Base returns the tree of a commit, or the empty tree if there is no commit yet.
func Base(ctx context.Context, folder git.Folder, commit string) (string, error) {
	if commit == "" {
		return folder.Line(ctx, "mktree")
	}
	return folder.Line(ctx, "rev-parse", commit+"^{tree}")
}

func fits(path string) (bool, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return false, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return info.Mode()&fs.ModeSymlink != 0, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	return true, file.Close()
}

// withIndex gives use an index of its own, which holds these "mode id\tpath" entries.
func withIndex(ctx context.Context, folder git.Folder, entries []string, use func(git.Folder) error) error {
	dir, err := os.MkdirTemp("", "reins-index-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	folder.Index = filepath.Join(dir, "index")
	if len(entries) > 0 {
		if _, err := folder.Fed(strings.Join(entries, "\x00")+"\x00").Run(ctx, scratch("update-index", "-z", "--index-info")...); err != nil {
			return err
		}
	}
	return use(folder)
}

// scratch keeps the user's settings and hooks from treating a throwaway index or a private ref as real work.
func scratch(args ...string) []string {
	return append([]string{"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.safecrlf=false",
		"-c", "core.sparseCheckout=false", "-c", "core.ignoreStat=false", "-c", "core.hooksPath=" + os.DevNull}, args...)
}

// store writes files as blobs, and returns a "mode id stage\tpath" for each. Going through
// an index lets git apply the repository's filters and see links and modes. It starts from what the
// user's own index has of the files: git goes by that to keep committed CRLF line ends, and to keep
// modes and links on a disk that has none.
func store(ctx context.Context, folder git.Folder, paths, indexed []string) (entries []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	wanted := SetOf(paths)
	indexed = slices.DeleteFunc(indexed, func(entry string) bool {
		_, path, _ := strings.Cut(entry, "\t")
		return !wanted[strings.TrimPrefix(path, folder.Prefix)]
	})
	err = withIndex(ctx, folder, indexed, func(index git.Folder) error {
		err := index.Stage(ctx, paths, scratch()...)
		if err == nil {
			entries, err = index.List(ctx, scratch("ls-files", "--stage", "-z")...)
		}
		return err
	})
	return entries, err
}

// overlay makes the tree with fast-import, which reads and writes only the folders that differ.
func overlay(ctx context.Context, folder git.Folder, head string, deleted, entries []string) (string, error) {
	if len(deleted)+len(entries) == 0 {
		return Base(ctx, folder, head)
	}
	const ref = refPrefix + "scratch"
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	var script strings.Builder
	script.WriteString("commit " + ref + "\nmark :1\ncommitter Reins <reins@localhost> 0 +0000\ndata 0\n")
	if head != "" {
		script.WriteString("from " + head + "\n")
	}
	for _, path := range deleted {
		script.WriteString(`D "` + quote(folder.FromTop(path)) + "\"\n")
	}
	for _, entry := range entries {
		details, path, _ := strings.Cut(entry, "\t")
		script.WriteString("M " + strings.TrimSuffix(details, "0") + `"` + quote(path) + "\"\n")
	}
	// Resetting the branch keeps it from being written: only the tree is wanted.
	script.WriteString("\nls :1 \"\"\nreset " + ref + "\n")
	out, err := folder.Fed(script.String()).Run(ctx, scratch("fast-import", "--quiet")...)
	if err != nil {
		return "", err
	}
	if fields := strings.Fields(out); len(fields) >= 3 && fields[1] == "tree" {
		return fields[2], nil
	}
	return "", fmt.Errorf("git fast-import answered %q, which is not a tree", out)
}
