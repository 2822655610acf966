// Package projecttest lays out a project and a home folder for tests.
package projecttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/config"
	"reins/internal/proc"
	"reins/project/edit"
)

// Files maps names to content. A name is relative to the project, or after ~/ to the home folder.
type Files map[string]string

// Fixture is a project and a home folder, both with awkward names.
type Fixture struct {
	Dir, Home string
	// Env and Args are what Junie would be started with.
	Env  proc.Env
	Args []string

	t *testing.T
}

// New writes files into a fresh fixture.
func New(t *testing.T, files Files) *Fixture {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	f := &Fixture{t: t, Dir: filepath.Join(top, "Work (old)", "my app é"), Home: filepath.Join(top, "a home")}
	f.Env = proc.Env{"HOME=" + f.Home, "USERPROFILE=" + f.Home, "PATH=" + os.Getenv("PATH")}
	require.NoError(t, os.MkdirAll(f.Dir, 0o750))
	require.NoError(t, os.MkdirAll(f.Home, 0o750))
	f.Write(files)
	return f
}

// Path returns where a name is.
func (f *Fixture) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(f.Home, rest)
	}
	return filepath.Join(f.Dir, name)
}

// Write creates or replaces files.
func (f *Fixture) Write(files Files) {
	f.t.Helper()
	for name, content := range files {
		require.NoError(f.t, os.MkdirAll(filepath.Dir(f.Path(name)), 0o750))
		require.NoError(f.t, os.WriteFile(f.Path(name), []byte(content), 0o600))
	}
}

// Link makes name a symbolic link to the file called target.
func (f *Fixture) Link(name, target string) {
	f.t.Helper()
	require.NoError(f.t, os.MkdirAll(filepath.Dir(f.Path(name)), 0o750))
	require.NoError(f.t, os.Symlink(f.Path(target), f.Path(name)))
}

// Read returns a file's content.
func (f *Fixture) Read(name string) string {
	f.t.Helper()
	data, err := os.ReadFile(f.Path(name))
	require.NoError(f.t, err)
	return string(data)
}

// Setup reads the fixture as it is now.
func (f *Fixture) Setup() *config.Setup { return config.Load(f.Dir, f.Env, f.Args) }

// Apply writes a plan that must have been made without error, and returns it.
func (f *Fixture) Apply(plan *edit.Plan, err error) *edit.Plan {
	f.t.Helper()
	require.NoError(f.t, err)
	require.NoError(f.t, plan.Apply())
	return plan
}

// Sample returns the path of one of Junie's real files, which are kept beside
// the repository, and skips the test where they are not.
func Sample(t *testing.T, name string) string {
	t.Helper()
	root, err := os.Getwd()
	require.NoError(t, err)
	for _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil && root != filepath.Dir(root); _, err = os.Stat(filepath.Join(root, "go.mod")) {
		root = filepath.Dir(root)
	}
	path, err := filepath.EvalSymlinks(filepath.Join(root, "..", "shared", "junie", "samples", name))
	if err != nil {
		t.Skip("Junie's sample files are not beside the repository")
	}
	return path
}

// SampleText returns the content of a Sample.
func SampleText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(Sample(t, name))
	require.NoError(t, err)
	return string(data)
}
