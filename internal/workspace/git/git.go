// Package git runs the user's own git program: with argument lists, literal
// pathspecs and never a shell.
package git

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"reins/internal/fault"
	"reins/internal/proc"
)

const (
	// linger is how long a cancelled program has to remove its locks, and how long a
	// helper that it left running may hold its output open.
	linger = 2 * time.Second
	// maxExplanation keeps the end of a long failure, such as a hook's test run.
	maxExplanation = 4000
)

// SubmoduleMode is the mode of a submodule in a tree or an index.
const SubmoduleMode = "160000"

// Env returns the environment that git and its hooks run in. Replace it only during start-up.
var Env = proc.LoginEnv

// Repo is a folder to run git in.
type Repo struct {
	Dir string
	// Index names an index file to use in place of the user's.
	Index string
	// Input is given to the program as its standard input.
	Input string
}

// Fed returns the Repo with this input.
func (r Repo) Fed(input string) Repo {
	r.Input = input
	return r
}

// Run returns what git prints. A failure carries git's own explanation.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	return r.Program(ctx, "git", args...)
}

// Line returns what git prints, less the final line ending.
func (r Repo) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// List returns the fields of git's NUL-separated output.
func (r Repo) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), err
}

// Files is `git ls-files` with the usual ignore rules. It is safe in a folder that is not yet
// trusted: unlike `git status`, it runs no program that the folder's configuration names.
func (r Repo) Files(ctx context.Context, options ...string) ([]string, error) {
	return r.List(ctx, append([]string{"-c", "core.fsmonitor=false", "ls-files", "-z", "--exclude-standard"}, options...)...)
}

// Program runs git, or a program that drives it. Nothing can prompt: nobody may be at the desk.
func (r Repo) Program(ctx context.Context, name string, args ...string) (string, error) {
	env := Env().
		Without("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "PWD").
		Without("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS").
		With("GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_EDITOR=:", "GH_PROMPT_DISABLED=1")
	if r.Index != "" {
		env = env.With("GIT_INDEX_FILE=" + r.Index)
	}
	path, err := env.LookPath(name)
	if err != nil {
		return "", fault.Unavailable("%s is not installed (looked on PATH): install it to use this", name)
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Dir, env, linger
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(r.Input), &stdout, &stderr
	proc.Detach(cmd)
	err = cmd.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", fault.Unavailable("%s was stopped before it finished: %w", name, context.Cause(ctx))
	case exited:
		why := strings.TrimSpace(cmp.Or(stderr.String(), stdout.String(), err.Error()))
		return "", fault.Conflict("%s: %s", name, why[max(0, len(why)-maxExplanation):])
	default:
		return "", fault.Conflict("cannot run %s in %s: %w", name, r.Dir, err)
	}
}

// Literal returns the pathspec that matches a path and nothing else. Git's own switch for
// this is passed on to hooks, and would break those that use patterns.
func Literal(path string) string { return ":(literal)" + path }

// Records joins paths as git's -z options read them, each passed through format.
func Records(paths []string, format func(path string) string) string {
	var records strings.Builder
	for _, path := range paths {
		records.WriteString(format(path))
		records.WriteByte(0)
	}
	return records.String()
}
