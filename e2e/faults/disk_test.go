//go:build linux

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

// requireRefusalThenRecovery breaks the disk in the middle of a turn.
func requireRefusalThenRecovery(t *testing.T, r *harness.Reins, cause string, breakDisk func() (mend func())) {
	t.Helper()
	tab := fullTab(r)
	tab.Send("think waiting\nwait-for go\nsay written while the disk was broken\nrun touch finished")
	tab.WaitText(transcript.Thought, "waiting")
	mend := breakDisk()
	r.Write("go", "")
	harness.Until(t, "the turn has gone on", func() bool { return r.Exists("finished") })

	// It is too long for whatever room is left in the database's own files.
	text := strings.Repeat("padding ", 100_000) + "\nsay refused"
	result := r.Pipe(text, "tab", "send", tab.ID, "-", "--id", "m1")
	require.Equal(t, 1, result.Code)
	require.Contains(t, result.Stderr, cause)
	require.NotContains(t, prompts(r), "say refused")

	mend()
	tab.WaitIdle()
	require.Equal(t, "refused", strings.TrimSpace(r.Pipe(text, "tab", "send", tab.ID, "-", "--id", "m1", "--wait").Stdout))
	r.Restart()
	require.Equal(t, []string{"written while the disk was broken", "refused"}, tab.Show().Texts(transcript.Reply))
	require.Equal(t, "ok", queryDatabase(t, r, "PRAGMA integrity_check"))
}

func TestAFullDiskRefusesASendAndLosesNothing(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	disk := os.Getenv("REINS_TEST_SMALL_DISK")
	r.Data = filepath.Join(disk, "data")
	r.Env["REINS_HOME"] = r.Data
	t.Cleanup(func() { _ = os.RemoveAll(r.Data) })
	requireRefusalThenRecovery(t, r.Serve(), "is full", func() func() {
		ballast := filepath.Join(disk, "ballast")
		require.ErrorIs(t, os.WriteFile(ballast, make([]byte, 16<<20), 0o600), unix.ENOSPC)
		return func() { require.NoError(t, os.Remove(ballast)) }
	})
}

func TestAnUnwritableDiskRefusesASendAndLosesNothing(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	requireRefusalThenRecovery(t, r, "writable", func() func() { return forbidWrites(t, r) })
}

// forbidWrites fails every write by a file size limit of 0, since a disk with open files cannot be remounted read-only.
func forbidWrites(t *testing.T, r *harness.Reins) (mend func()) {
	limit := func(bytes uint64) {
		require.NoError(t, unix.Prlimit(r.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(0)
	return func() { limit(unix.RLIM_INFINITY) }
}

func TestAFloodWaitsForABrokenDisk(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	patient, stopped := fullTab(r), fullTab(r)
	const chunks, chunkBytes = 2500, 10_000
	for _, tab := range []*harness.Tab{patient, stopped} {
		tab.Send(fmt.Sprintf("think waiting\nwait-for go\nflood %d %d\nrun touch finished", chunks, chunkBytes))
		tab.WaitText(transcript.Thought, "waiting")
	}
	mend := forbidWrites(t, r)
	r.Write("go", "")
	for _, tab := range []*harness.Tab{patient, stopped} {
		awaitEvent(t, r, tab, func(event api.Event) bool {
			return event.Changes != nil && strings.Contains(fmt.Sprint(harness.Shown{Items: event.Changes.Items}.Texts(transcript.Notice)), "held back")
		})
	}
	stopped.Do("stop")
	awaitEvent(t, r, stopped, func(event api.Event) bool {
		return slices.ContainsFunc(event.Tabs, func(tab api.Tab) bool { return tab.ID == stopped.ID && tab.State == api.Idle })
	})
	require.False(t, r.Exists("finished"))

	mend()
	harness.Until(t, "the turn has gone on", func() bool { return r.Exists("finished") })
	r.Restart()
	var saved int
	for _, reply := range patient.Show().Of(transcript.Reply) {
		saved += len(reply.Text)
	}
	require.Equal(t, chunks*chunkBytes, saved)
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	require.NoError(t, os.Mkdir(r.Data, 0o500))
	r.Env["REINS_HOME"] = filepath.Join(r.Data, "below")
	message := r.Fail("serve", "--port", "0")
	require.Contains(t, message, r.Data)
	require.Contains(t, message, "permission denied")
}

func TestADamagedDatabaseIsSetAside(t *testing.T) {
	t.Parallel()
	damages := map[string]func(string) string{
		"not a database": func(string) string { return strings.Repeat("not a database\n", 1000) },
		"cut short":      func(whole string) string { return whole[:len(whole)/2] },
		"pages overwritten": func(whole string) string {
			const firstPage = 4096
			return whole[:firstPage] + strings.Repeat("\xff", len(whole)-firstPage)
		},
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t)
			fullTab(r).Ask("items 200\nsay before")
			r.Quit()
			damaged := damage(r.Read(databasePath(r)))
			r.Write(databasePath(r), damaged)
			r.Restart()

			kept, _ := filepath.Glob(databasePath(r) + ".damaged-*[0-9]")
			require.Len(t, kept, 1)
			require.True(t, damaged == r.Read(kept[0]), "the damaged file was changed") //nolint:testifylint // A diff would be megabytes.
			require.Contains(t, harness.JSON[api.Status](r, "status").Banner, kept[0])
			require.Equal(t, "after", fullTab(r).Ask("say after"))
		})
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Quit()
	queryDatabase(t, r, "PRAGMA user_version = 9999; PRAGMA user_version")
	before := r.Read(databasePath(r))
	require.Contains(t, r.Fail("serve", "--port", "0"), "newer Reins")
	require.Equal(t, before, r.Read(databasePath(r)))
}
