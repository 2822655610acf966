// Package gittest makes real git repositories for tests.
package gittest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/workspace/git"
)

// Files maps paths to their content.
type Files map[string]string

// Project is a repository on the branch main.
type Project struct {
	git.Folder
	t testing.TB
}

// New makes a repository under an awkward name, and commits the files if there are any.
func New(t testing.TB, files Files) Project {
	t.Helper()
	// The user's own configuration might sign commits or run hooks.
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("SHELL", "/bin/sh")
	dir := filepath.Join(t.TempDir(), "Work (old)", "桌面 é")
	require.NoError(t, os.MkdirAll(dir, 0o750))
	_, err := git.Repo{Dir: dir}.Run(t.Context(), "init", "--initial-branch=main")
	require.NoError(t, err)
	p := At(t, dir)
	p.Git("config", "user.name", "Test")
	p.Git("config", "user.email", "test@example.com")
	if len(files) > 0 {
		p.Commit(files)
	}
	return p
}

// Large makes a repository of 50,000 files, named pkgN/dirN/fileN.go, for benchmarks.
func Large(t testing.TB) Project {
	t.Helper()
	many := Files{}
	for i := range 50_000 {
		many[fmt.Sprintf("pkg%d/dir%d/file%d.go", i/2000, i/20, i)] = fmt.Sprintln("package", i%500)
	}
	return New(t, many)
}

// At returns the project in an existing folder.
func At(t testing.TB, dir string) Project {
	t.Helper()
	folder, err := git.Open(t.Context(), dir)
	require.NoError(t, err)
	return Project{folder, t}
}

// Git runs a command that must succeed.
func (p Project) Git(args ...string) string {
	p.t.Helper()
	out, err := p.Line(p.t.Context(), args...)
	require.NoError(p.t, err)
	return out
}

// Fails runs a command that must not succeed, such as a merge with a conflict.
func (p Project) Fails(args ...string) {
	p.t.Helper()
	_, err := p.Run(p.t.Context(), args...)
	require.Error(p.t, err)
}

// AddSubmodule commits a submodule that holds the file "s".
func (p Project) AddSubmodule(name string) {
	p.t.Helper()
	p.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", New(p.t, Files{"s": "0"}).Dir, name)
	p.Commit(nil)
}

// File returns the absolute path of a file in the project.
func (p Project) File(name string) string { return filepath.Join(p.Path(), name) }

// Write writes files, with their folders.
func (p Project) Write(files Files) {
	p.t.Helper()
	for name, content := range files {
		require.NoError(p.t, os.MkdirAll(filepath.Dir(p.File(name)), 0o750))
		require.NoError(p.t, os.WriteFile(p.File(name), []byte(content), 0o600))
	}
}

// Remove deletes a file or folder.
func (p Project) Remove(name string) {
	p.t.Helper()
	require.NoError(p.t, os.RemoveAll(p.File(name)))
}

// Commit writes files and commits everything.
func (p Project) Commit(files Files) {
	p.t.Helper()
	p.Write(files)
	p.Git("add", "--all")
	p.Git("commit", "--quiet", "--message=Work")
}

// Gone is what Holds expects of a file that does not exist.
const Gone = "(gone)"

// Holds requires these files to have this content.
func (p Project) Holds(want Files) {
	p.t.Helper()
	got := Files{}
	for name := range want {
		content, err := os.ReadFile(p.File(name))
		if errors.Is(err, fs.ErrNotExist) {
			content, err = []byte(Gone), nil
		}
		require.NoError(p.t, err)
		got[name] = string(content)
	}
	require.Equal(p.t, want, got)
}
