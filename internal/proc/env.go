// Package proc starts and ends process trees, in the environment the user's shell would give them.
package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Env is an environment as NAME=value entries. Its methods never change the receiver.
type Env []string

// Get returns the value of a variable, or "" if it is not set.
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value
		}
	}
	return ""
}

// With returns the environment with these NAME=value entries replacing any of the same name.
func (e Env) With(entries ...string) Env {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i], _, _ = strings.Cut(entry, "=")
	}
	return append(e.Without(names...), entries...)
}

// WithDefaults is With for only those variables that are not set.
func (e Env) WithDefaults(entries ...string) Env { return Env(entries).With(e...) }

// Without returns the environment less these variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(append(Env{}, e...), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
}

// LookPath finds a program that can run on this environment's PATH. A name with a folder in it is only checked.
// Relative PATH entries are skipped, so that a project cannot supply the program. The error wraps exec.ErrNotFound.
func (e Env) LookPath(name string) (string, error) {
	candidates := []string{name}
	if filepath.Base(name) == name {
		candidates = nil
		for _, dir := range filepath.SplitList(e.Get("PATH")) {
			if filepath.IsAbs(dir) {
				candidates = append(candidates, filepath.Join(dir, name))
			}
		}
	}
	for _, candidate := range candidates {
		if path, ok := runnable(candidate); ok {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("%s: %w", name, exec.ErrNotFound)
}

// completedBy adds the variables and PATH entries that only other has.
func (e Env) completedBy(other Env) Env {
	path := filepath.SplitList(e.Get("PATH"))
	for _, dir := range filepath.SplitList(other.Get("PATH")) {
		if !slices.Contains(path, dir) {
			path = append(path, dir)
		}
	}
	return other.With(e...).With("PATH=" + strings.Join(path, string(filepath.ListSeparator)))
}
