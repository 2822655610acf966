// Package publish commits a folder's work, pushes it and opens pull requests, with the
// user's own identity, hooks and credentials.
package publish

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reins/internal/fault"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// patience allows for hooks that run tests, and ends a command that waits for a passphrase.
const patience = 10 * time.Minute

// Steady returns a context for a command that should finish even if the phone that asked
// for it loses its connection.
func Steady(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(context.WithoutCancel(ctx), patience,
		errors.New("it took over ten minutes; try it in a terminal, where it can ask questions"))
}

// Commit commits these files and nothing else that is staged. It refuses if any of them
// has changed since the snapshot seen, which is what the user reviewed.
func Commit(ctx context.Context, folder git.Folder, seen string, paths []string, message string) (id string, err error) {
	if strings.TrimSpace(message) == "" || strings.ContainsRune(message, 0) {
		return "", fault.Invalid("a commit needs a message")
	}
	if paths, err = uncommitted(ctx, folder, seen, paths); err != nil {
		return "", err
	}
	// Asked first, since staging the files would mark their conflicts as resolved.
	if folder.Merging(ctx) {
		return "", fault.Conflict("a merge is in progress: ask the agent to finish it, or do so in a terminal")
	}
	conflicts, err := folder.Conflicts(ctx)
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(conflicts, func(path string) bool { return slices.Contains(paths, path) }); at >= 0 {
		return "", fault.Conflict("%s has an unresolved conflict: ask the agent to resolve it, or do so in a terminal", conflicts[at])
	}
	if err := folder.Stage(ctx, paths); err != nil {
		return "", err
	}
	_, err = folder.Fed(git.Records(paths, folder.Spec)).Run(ctx,
		"commit", "--quiet", "--only", "--message="+message, "--pathspec-from-file=-", "--pathspec-file-nul")
	if err != nil {
		return "", err
	}
	return folder.Line(ctx, "rev-parse", "--short", "HEAD")
}

// uncommitted returns those of the paths that differ from the last commit.
func uncommitted(ctx context.Context, folder git.Folder, seen string, paths []string) ([]string, error) {
	now, err := snapshot.Take(ctx, folder)
	if err != nil {
		return nil, err
	}
	since, err := snapshot.Changed(ctx, folder, seen, now.Tree)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(paths, func(path string) bool { return since[path] }); at >= 0 {
		return nil, fault.Conflict("%s has changed since you looked: review it under Uncommitted, then commit", paths[at])
	}
	base, err := snapshot.Base(ctx, folder, now.Branch.Head)
	if err != nil {
		return nil, err
	}
	changed, err := snapshot.Changed(ctx, folder, base, now.Tree)
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !changed[path] })
	// Git commits a named file as it is on disk, so the user would see a removal and commit the content.
	if at := slices.IndexFunc(paths, func(path string) bool { return !now.Covers(path) && isFile(folder, path) }); at >= 0 {
		return nil, fault.Conflict("%s was taken out of git but is still on disk: untick it, and commit its removal in a terminal or by the agent", paths[at])
	}
	if err == nil && len(paths) == 0 {
		err = fault.Conflict("none of these files has uncommitted changes")
	}
	return paths, err
}

func isFile(folder git.Folder, path string) bool {
	info, err := os.Lstat(filepath.Join(folder.Path(), path))
	return err == nil && !info.IsDir()
}

// Remote returns the remote that a branch is pushed to, or "" if there is no telling.
func Remote(ctx context.Context, folder git.Folder, branch string) (string, error) {
	configured, err := folder.Line(ctx, "for-each-ref", "--format=%(push:remotename)", "refs/heads/"+branch)
	if err != nil || configured != "" && configured != "." {
		return configured, err
	}
	out, err := folder.Run(ctx, "remote")
	switch remotes := strings.Fields(out); {
	case len(remotes) == 1:
		return remotes[0], nil
	case slices.Contains(remotes, "origin"):
		return "origin", nil
	}
	return "", err
}

// Push sends the current branch, and no other, to the branch of the same name. It never
// forces. It returns where the branch went.
func Push(ctx context.Context, folder git.Folder) (string, error) {
	branch, err := folder.Line(ctx, "branch", "--show-current")
	if err != nil {
		return "", err
	}
	if branch == "" {
		return "", fault.Conflict("no branch is checked out: switch to one, then push")
	}
	remote, err := Remote(ctx, folder, branch)
	if err != nil {
		return "", err
	}
	if remote == "" {
		return "", fault.Conflict("there is no remote to push to: add one with `git remote add origin URL`")
	}
	args := []string{"push", "--quiet"}
	if _, err := folder.Run(ctx, "rev-parse", "@{upstream}"); err != nil {
		args = append(args, "--set-upstream")
	}
	ref := "refs/heads/" + branch
	_, err = folder.Run(ctx, append(args, "--", remote, ref+":"+ref)...)
	return remote + "/" + branch, err
}

// CanOpenPullRequest reports whether GitHub's gh is installed.
func CanOpenPullRequest() bool {
	_, err := git.Env().LookPath("gh")
	return err == nil
}

// OpenPullRequest pushes the branch and returns the address of its new pull request.
// With no title, gh takes the title and the text from the commits.
func OpenPullRequest(ctx context.Context, folder git.Folder, title, body string, draft bool) (string, error) {
	if !CanOpenPullRequest() {
		return "", fault.Unavailable("gh is not installed: get it from https://cli.github.com, then run `gh auth login`")
	}
	if _, err := Push(ctx, folder); err != nil {
		return "", err
	}
	args := []string{"pr", "create", "--title=" + title, "--body-file=-"}
	if strings.TrimSpace(title) == "" {
		args = []string{"pr", "create", "--fill"}
		if body != "" {
			args = append(args, "--body-file=-")
		}
	}
	if draft {
		args = append(args, "--draft")
	}
	out, err := folder.Fed(body).Program(ctx, "gh", args...)
	out = strings.TrimSpace(out)
	return out[strings.LastIndexByte(out, '\n')+1:], err
}
