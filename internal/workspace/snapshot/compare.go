package snapshot

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"reins/internal/fault"
	"reins/internal/workspace"
	"reins/internal/workspace/git"
)

// modeAbsent is git's mode for a path that holds nothing.
const modeAbsent = "000000"

// FileChange is how one file differs between two trees.
type FileChange struct {
	Path    string `json:"path" doc:"Relative to the tab's folder"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Created bool   `json:"created,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
	Binary  bool   `json:"binary,omitempty"`

	oldBlob, newBlob, oldMode, newMode string
}

// Paths returns the paths of changes.
func Paths(changes []FileChange) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// Set is a set of paths.
type Set map[string]bool

// SetOf returns the set of these paths.
func SetOf(paths []string) Set {
	set := make(Set, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// Changed returns the folder's files that differ between two trees.
func Changed(ctx context.Context, folder git.Folder, from, to string) (Set, error) {
	if from == to {
		return Set{}, nil
	}
	changes, err := compare(ctx, folder, from, to)
	return SetOf(Paths(changes)), err
}

// Changes is Changed in path order, with lines counted.
func Changes(ctx context.Context, folder git.Folder, from, to string) ([]FileChange, error) {
	return compare(ctx, folder, from, to, "--numstat", "--patience")
}

func compare(ctx context.Context, folder git.Folder, from, to string, more ...string) ([]FileChange, error) {
	for _, tree := range []string{from, to} {
		if len(tree) < 40 || strings.Trim(tree, "0123456789abcdef") != "" {
			return nil, fault.Invalid("%q is not the id of a snapshot", tree)
		}
	}
	args := []string{"diff-tree", "-r", "-z", "--raw", "--no-renames", "--relative=" + folder.Prefix, from, to}
	records, err := folder.List(ctx, append(args, more...)...)
	changes, index := []FileChange{}, map[string]int{}
	for i := 0; i < len(records); i++ {
		// First come pairs of ":mode mode blob blob status" and a path, then "added\tremoved\tpath".
		if raw, ok := strings.CutPrefix(records[i], ":"); ok {
			i++
			if f := strings.Fields(raw); f[0] != git.SubmoduleMode && f[1] != git.SubmoduleMode {
				index[records[i]] = len(changes)
				changes = append(changes, FileChange{
					Path: records[i], Created: f[0] == modeAbsent, Deleted: f[1] == modeAbsent,
					oldBlob: f[2], newBlob: f[3], oldMode: f[0], newMode: f[1],
				})
			}
			continue
		}
		counts := strings.SplitN(records[i], "\t", 3)
		if at, ok := index[counts[2]]; ok {
			changes[at].Binary = counts[0] == "-"
			changes[at].Added, _ = strconv.Atoi(counts[0])
			changes[at].Removed, _ = strconv.Atoi(counts[1])
		}
	}
	return changes, err
}

// Diff returns the lines of one file's change.
func Diff(ctx context.Context, folder git.Folder, from, to, path string) (workspace.Diff, error) {
	changes, err := compare(ctx, folder, from, to, "--", folder.Spec(path))
	if err != nil {
		return workspace.Diff{}, err
	}
	at := slices.IndexFunc(changes, func(change FileChange) bool { return change.Path == path })
	if at < 0 {
		return workspace.Diff{}, fault.NotFound("%s is not among these changes", path)
	}
	change := changes[at]
	diff := workspace.Diff{Path: path, Truncated: true}
	before, fitsBefore, err := readBlob(ctx, folder, change.oldBlob)
	if err != nil {
		return diff, err
	}
	after, fitsAfter, err := readBlob(ctx, folder, change.newBlob)
	if fitsBefore && fitsAfter {
		diff = workspace.Compare(path, before, after)
	}
	diff.Created, diff.Deleted = change.Created, change.Deleted
	return diff, err
}

func readBlob(ctx context.Context, folder git.Folder, blob string) (content string, fits bool, err error) {
	if strings.Trim(blob, "0") == "" {
		return "", true, nil
	}
	size, err := folder.Line(ctx, "cat-file", "-s", blob)
	if bytes, _ := strconv.Atoi(size); err != nil || bytes > workspace.MaxTextBytes {
		return "", false, err
	}
	content, err = folder.Run(ctx, "cat-file", "blob", blob)
	return content, true, err
}
