package git

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"reins/internal/fault"
)

// Folder is a folder in a repository. Its commands run at the top of the working tree,
// so the paths that git takes and prints begin with Prefix.
type Folder struct {
	Repo
	// Prefix leads from the top to the folder. Unless it is empty, it ends with a slash.
	Prefix string
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (Folder, error) {
	out, err := Repo{Dir: dir}.Line(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if fault.Status(err) == http.StatusConflict {
		return Folder{}, fault.Conflict("%s is not in a git repository that can be used; `git init` there makes one (%w)", dir, err)
	}
	top, prefix, _ := strings.Cut(out, "\n")
	if err == nil && strings.Contains(prefix, "\n") { // a line break in a folder's name, which git does not quote
		top, err = Repo{Dir: dir}.Line(ctx, "rev-parse", "--show-toplevel")
		prefix = strings.TrimPrefix(out, top+"\n")
	}
	return Folder{Repo: Repo{Dir: filepath.FromSlash(top)}, Prefix: prefix}, err
}

// Path returns the folder's absolute path.
func (f Folder) Path() string { return filepath.Join(f.Dir, f.Prefix) }

// FromTop turns a path in the folder into one that starts at the top.
func (f Folder) FromTop(path string) string { return f.Prefix + path }

// Spec returns the literal pathspec of a path in the folder.
func (f Folder) Spec(path string) string { return Literal(f.Prefix + path) }

// Stage makes the index hold these files as they are on disk. Unlike `git add`, it accepts
// a file whose removal is staged already.
func (f Folder) Stage(ctx context.Context, paths []string, settings ...string) error {
	_, err := f.Fed(Records(paths, f.FromTop)).Run(ctx, append(settings, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")...)
	return err
}

// Merging reports whether a merge has been begun and not committed.
func (r Repo) Merging(ctx context.Context) bool {
	_, err := r.Run(ctx, "rev-parse", "--quiet", "--verify", "MERGE_HEAD")
	return err == nil
}

// Conflicts returns the folder's files that a merge, a rebase, a cherry-pick or a stash has left unresolved.
func (f Folder) Conflicts(ctx context.Context) ([]string, error) {
	entries, err := Repo{Dir: f.Path()}.Files(ctx, "--unmerged")
	for i, entry := range entries {
		_, entries[i], _ = strings.Cut(entry, "\t")
	}
	return slices.Compact(entries), err
}

// Branch says where a working tree stands.
type Branch struct {
	Name     string `json:"name,omitempty" doc:"Absent when HEAD is detached"`
	Head     string `json:"head,omitempty" doc:"Absent before the first commit"`
	Upstream string `json:"upstream,omitempty"`
	Ahead    int    `json:"ahead" doc:"Commits that the upstream lacks"`
}

// Status is how a folder differs from the last commit. Its paths are relative to the
// folder, and those of folders end with a slash.
type Status struct {
	Branch
	// Changed holds what is new or differs; Deleted what is gone. A path can be in both.
	Changed, Deleted []string
	Ignored          []string
	// Indexed holds "mode id\tpath", from the top, for each changed file that the index has.
	Indexed []string
}

// Status reads the folder's state without writing anything, not even the index's cache.
func (f Folder) Status(ctx context.Context) (Status, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--branch", "--no-renames", "--untracked-files=all", "--ignored=matching"}
	if f.Prefix != "" {
		args = append(args, "--", f.Spec(""))
	}
	records, err := f.List(ctx, args...)
	var status Status
	for _, record := range records {
		kind, rest, _ := strings.Cut(record, " ")
		// The path is the last of a number of fields that depends on the kind.
		path := func(fields int) string {
			path, inside := strings.CutPrefix(strings.SplitN(rest, " ", fields)[fields-1], f.Prefix)
			if !inside {
				return "" // An ignored folder above this one.
			}
			return path
		}
		switch kind {
		case "#":
			status.readHeader(rest)
		case "!":
			status.Ignored = append(status.Ignored, path(1))
		case "?":
			status.Changed = append(status.Changed, path(1))
		case "u":
			status.Changed = append(status.Changed, path(10))
		case "1":
			if strings.Contains(rest[:2], "D") {
				status.Deleted = append(status.Deleted, path(8))
				break
			}
			status.Changed = append(status.Changed, path(8))
			if fields := strings.SplitN(rest, " ", 8); strings.Trim(fields[6], "0") != "" {
				status.Indexed = append(status.Indexed, fields[3]+" "+fields[6]+"\t"+fields[7])
			}
		}
	}
	return status, err
}

func (b *Branch) readHeader(header string) {
	name, value, _ := strings.Cut(header, " ")
	switch {
	case name == "branch.oid" && value != "(initial)":
		b.Head = value
	case name == "branch.head" && value != "(detached)":
		b.Name = value
	case name == "branch.upstream":
		b.Upstream = value
	case name == "branch.ab":
		ahead, _, _ := strings.Cut(value, " ")
		b.Ahead, _ = strconv.Atoi(ahead)
	}
}
