// Package worktree gives a tab a checkout and a branch of its own, and later merges or discards them.
package worktree

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/fault"
	"reins/internal/workspace"
	"reins/internal/workspace/browse"
	"reins/internal/workspace/git"
)

// Worktree is a checkout that Reins made.
type Worktree struct {
	// Dir is the folder that tabs work in. It is below Top if Project is below its own top.
	Dir     string `json:"dir"`
	Top     string `json:"top"`
	Project string `json:"project" doc:"The folder it was made from"`
	Branch  string `json:"branch"`
	Base    string `json:"base" doc:"The branch it was made from, and merges into"`
}

// Create checks out the project's last commit on a new branch, in a new folder under
// parent. With no branch given, it makes up a name.
func Create(ctx context.Context, project git.Folder, parent, branch string) (Worktree, error) {
	base, err := project.Line(ctx, "branch", "--show-current")
	if err != nil {
		return Worktree{}, err
	}
	if _, err := project.Run(ctx, "rev-parse", "--verify", "HEAD"); err != nil || base == "" {
		return Worktree{}, fault.Conflict("a worktree starts from a branch with a commit, and %s is not on one: commit or switch first", project.Dir)
	}
	id := strings.ToLower(rand.Text()[:6])
	branch = cmp.Or(strings.TrimSpace(branch), "reins/"+id)
	if _, err := project.Run(ctx, "check-ref-format", "refs/heads/"+branch); err != nil || branch[0] == '-' {
		return Worktree{}, fault.Invalid("%q cannot be the name of a branch: use letters, digits, - and /", branch)
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return Worktree{}, err
	}
	if parent, err = workspace.Folder(parent); err != nil {
		return Worktree{}, err
	}
	w := Worktree{Top: filepath.Join(parent, filepath.Base(project.Dir)+"-"+id), Project: project.Path(), Branch: branch, Base: base}
	w.Dir = filepath.Join(w.Top, project.Prefix)
	// The branch is made apart, so that cleaning up can never delete one that was there before.
	if _, err := project.Run(ctx, "branch", "--no-track", "--", branch, "HEAD"); err != nil {
		return Worktree{}, err
	}
	if _, err = project.Run(ctx, "worktree", "add", "--quiet", "--", w.Top, branch); err == nil {
		err = os.MkdirAll(w.Dir, 0o750)
	}
	if err != nil {
		return Worktree{}, errors.Join(err, w.Remove(ctx))
	}
	return w, nil
}

// Remove deletes the checkout and its branch, whatever they hold.
func (w Worktree) Remove(ctx context.Context) error {
	project := git.Repo{Dir: w.Project}
	if _, err := project.Run(ctx, "worktree", "remove", "--force", "--", w.Top); err != nil && exists(w.Top) {
		return err
	}
	if !w.hasBranch(ctx, w.Branch) {
		return nil
	}
	_, err := project.Run(ctx, "branch", "--delete", "--force", "--", w.Branch)
	return err
}

func (w Worktree) hasBranch(ctx context.Context, branch string) bool {
	_, err := git.Repo{Dir: w.Project}.Run(ctx, "show-ref", "--verify", "refs/heads/"+branch)
	return err == nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// IgnoredFiles returns the single files that git ignores in a folder, shallowest first.
// Ignored folders are for a set-up command to rebuild.
func IgnoredFiles(ctx context.Context, folder git.Folder) ([]string, error) {
	ignored, err := git.Repo{Dir: folder.Path()}.Files(ctx, "--others", "--ignored", "--directory")
	files := slices.DeleteFunc(ignored, func(path string) bool { return strings.HasSuffix(path, "/") })
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return files, err
}

// Copy brings one of the project's ignored files into the worktree.
func (w Worktree) Copy(ctx context.Context, name string) error {
	source, err := browse.OpenFile(w.Project, name)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	// The rule that ignores it may be uncommitted, and then a secret would be committed here.
	if _, err := (git.Repo{Dir: w.Dir}).Run(ctx, "check-ignore", "--quiet", "--", "./"+name); err != nil {
		return fault.Invalid("%s is not ignored in the last commit: commit a .gitignore that names it, or do not copy it", name)
	}
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = target.ReadFrom(source)
	return errors.Join(err, target.Close())
}
