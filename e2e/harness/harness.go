// Package harness runs the real reins binary for a Go test, on a scratch
// workstation. docs/testing.md has an example.
package harness

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness/world"
)

// pollInterval is how often a wait looks again.
const pollInterval = 20 * time.Millisecond

// Main is a package's TestMain. It builds the programs, then runs the tests
// under e2e/isolate. With -short it runs none.
func Main(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		return
	}
	if world.Isolated() {
		os.Exit(m.Run())
	}
	if err := world.Build(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(world.RerunIsolated())
}

// Reins is a workstation and the Reins on it. Changes to Env hold from the next start.
type Reins struct {
	*world.World
	// Server is nil while Reins is not running.
	*world.Server
	t    testing.TB
	args []string
}

// New returns a workstation with the Junie stand-in and any real agents named. Reins is not yet started.
func New(t testing.TB, realAgents ...string) *Reins {
	t.Helper()
	require.True(t, world.Isolated(), "call harness.Main from TestMain")
	w, err := world.New()
	require.NoError(t, err)
	r := &Reins{World: w, t: t}
	t.Cleanup(r.cleanUp)
	if len(realAgents) > 0 {
		require.NoError(t, w.UseAgents(realAgents...))
	}
	return r
}

// Start is New and Serve.
func Start(t testing.TB, realAgents ...string) *Reins {
	t.Helper()
	return New(t, realAgents...).Serve()
}

// Serve starts `reins serve --port 0` with any further flags.
func (r *Reins) Serve(flags ...string) *Reins {
	r.t.Helper()
	return r.Launch(append([]string{"serve", "--port", "0"}, flags...)...)
}

// Launch starts reins with exactly these arguments, and waits until it listens.
func (r *Reins) Launch(args ...string) *Reins {
	r.t.Helper()
	server, err := r.World.Launch(r.Command(r.Binary, args...))
	require.NoError(r.t, err)
	r.Server, r.args = server, args
	return r
}

// Quit ends Reins as the user would, and requires a clean exit.
func (r *Reins) Quit() {
	r.t.Helper()
	err := r.Stop(syscall.SIGTERM)
	r.Server = nil
	require.NoError(r.t, err, "quitting")
}

// Kill ends Reins with no warning.
func (r *Reins) Kill() {
	_ = r.Stop(os.Kill)
	r.Server = nil
}

// Restart quits Reins if it runs, and starts it as before.
func (r *Reins) Restart() {
	r.t.Helper()
	if r.Server != nil {
		r.Quit()
	}
	r.Launch(r.args...)
}

func (r *Reins) cleanUp() {
	if r.Server != nil {
		if err := r.Stop(syscall.SIGTERM); err != nil {
			r.t.Errorf("reins did not quit cleanly: %v", err)
		}
	}
	if output, _ := os.ReadFile(r.Output()); bytes.Contains(output, []byte("DATA RACE")) {
		r.t.Errorf("%s", output)
	}
	if r.t.Failed() {
		for _, path := range []string{filepath.Join(r.Data, "reins.log"), r.Output()} {
			const tail = 4000
			text, _ := os.ReadFile(path)
			r.t.Logf("%s:\n%s", filepath.Base(path), text[max(0, len(text)-tail):])
		}
	}
	_ = r.Close()
}

// Path resolves a path in the project. An absolute one stays as it is.
func (r *Reins) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Project, name)
}

// Write writes a file, and the folders above it.
func (r *Reins) Write(name, text string) {
	r.t.Helper()
	require.NoError(r.t, world.WriteFile(r.Path(name), text))
}

// Read returns a file's text.
func (r *Reins) Read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(name))
	require.NoError(r.t, err)
	return string(data)
}

// Exists reports whether a file is there.
func (r *Reins) Exists(name string) bool {
	_, err := os.Stat(r.Path(name))
	return err == nil
}

// Until waits for a condition. Unlike require.Eventually it stays on the test's goroutine.
func Until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !poll(holds) {
		t.Fatalf("gave up waiting until %s", what)
	}
}

func poll(holds func() bool) bool {
	for deadline := time.Now().Add(world.Patience); !holds(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
