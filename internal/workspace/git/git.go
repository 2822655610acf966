// Package git runs the user's own git program: with argument lists, literal
// pathspecs and never a shell.
package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"

	"reins/internal/fault"
)

// Repo is a folder to run git in.
type Repo struct {
	Dir string
}

// Run returns what git prints. A failure carries git's own explanation.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return "", fault.Conflict("git: %s", strings.TrimSpace(stderr.String()))
	}
	return string(out), err
}

// List returns the fields of git's NUL-separated output.
func (r Repo) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), err
}
