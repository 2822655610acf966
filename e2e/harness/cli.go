package harness

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness/world"
)

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Pipe runs a reins command in the project, with text on its stdin.
func (r *Reins) Pipe(stdin string, args ...string) Result {
	r.t.Helper()
	var stdout, stderr strings.Builder
	cmd := r.Command(r.Binary, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	require.NoError(r.t, cmd.Start())
	watchdog := time.AfterFunc(world.Patience, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait()
	require.True(r.t, watchdog.Stop(), "reins %q did not end\n%s%s", args, &stdout, &stderr)
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs a command that must succeed, and returns its output, trimmed.
func (r *Reins) Run(args ...string) string {
	r.t.Helper()
	result := r.Pipe("", args...)
	require.Zero(r.t, result.Code, "reins %q: %s", args, result.Stderr)
	return strings.TrimSpace(result.Stdout)
}

// Fail runs a command that must exit 1, and returns its error text.
func (r *Reins) Fail(args ...string) string {
	r.t.Helper()
	result := r.Pipe("", args...)
	require.Equal(r.t, 1, result.Code, "reins %q: %s%s", args, result.Stdout, result.Stderr)
	return result.Stderr
}

// JSON runs a command with --json and decodes its output.
func JSON[T any](r *Reins, args ...string) T {
	r.t.Helper()
	var value T
	output := r.Run(append(args, "--json")...)
	require.NoError(r.t, json.Unmarshal([]byte(output), &value), output)
	return value
}
