package card_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/transcript"
)

// logind stands in for systemd's: a lock is a pipe, held until every copy of its writing end is closed.
type logind struct {
	lock  dbus.UnixFD
	asked chan string
}

func (l logind) Inhibit(what, _, _, mode string) (dbus.UnixFD, *dbus.Error) {
	l.asked <- what + " " + mode
	return l.lock, nil
}

func TestTheMachineStaysAwakeWhileATabWaits(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	bus := privateBus(t, r)
	r.Env["DBUS_SYSTEM_BUS_ADDRESS"] = r.Env["DBUS_SESSION_BUS_ADDRESS"]
	released, lock, err := os.Pipe()
	require.NoError(t, err)
	defer released.Close()
	manager := logind{dbus.UnixFD(lock.Fd()), make(chan string, 2)}
	require.NoError(t, bus.Export(manager, "/org/freedesktop/login1", "org.freedesktop.login1.Manager"))
	_, err = bus.RequestName("org.freedesktop.login1", 0)
	require.NoError(t, err)

	tab := r.Serve().NewTab("junie")
	require.Empty(t, manager.asked)
	tab.Send("run touch made")
	tab.WaitItem(transcript.Approval, transcript.Pending)
	pipe, err := lock.Stat()
	require.NoError(t, err)
	harness.Until(t, "Reins holds the lock", func() bool { return hasOpen(r, pipe) })
	require.Equal(t, "sleep block", <-manager.asked)
	require.NoError(t, lock.Close())

	tab.Answer(transcript.Approval, "allow")
	require.NoError(t, released.SetReadDeadline(time.Now().Add(world.Patience)))
	_, err = io.ReadAll(released)
	require.NoError(t, err, "neither Reins nor its agent holds the lock any longer")
}

func hasOpen(r *harness.Reins, file os.FileInfo) bool {
	descriptors, _ := filepath.Glob(r.Proc("fd/*"))
	return slices.ContainsFunc(descriptors, func(path string) bool {
		open, err := os.Stat(path)
		return err == nil && os.SameFile(open, file)
	})
}
