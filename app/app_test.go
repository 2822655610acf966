package app_test

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"reins/app"
	"reins/internal/api"
)

// start runs Reins in this process, apart from the developer's own home and desktop.
func start(t *testing.T) (*app.App, string) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	for _, bus := range []string{"DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"} {
		t.Setenv(bus, "unix:path="+filepath.Join(t.TempDir(), "none"))
	}
	dir := t.TempDir()
	running, err := app.Start(t.Context(), app.Options{DataDir: dir, Port: new(0)})
	require.NoError(t, err)
	return running, dir
}

func TestClosingLeavesNoGoroutineEvenWithAStreamOpen(t *testing.T) {
	// lumberjack never ends the goroutine that prunes old logs.
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun"))
	running, dir := start(t)
	stream, err := api.NewClient(dir).Open(t.Context(), http.MethodPost, "/api/events", api.Subscription{})
	require.NoError(t, err)
	defer stream.Close()
	require.NoError(t, running.Close())
}

func TestTheLogRotates(t *testing.T) {
	running, dir := start(t)
	defer running.Close()
	for range 40 {
		slog.Info(strings.Repeat("x", 1<<20))
	}
	require.Eventually(t, func() bool {
		logs, _ := filepath.Glob(filepath.Join(dir, "reins*.log"))
		var size int64
		for _, log := range logs {
			if info, err := os.Stat(log); err == nil {
				size += info.Size()
			}
		}
		return len(logs) > 1 && size <= 15<<20
	}, time.Minute, 10*time.Millisecond)
}
