package bench

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
)

func measureStart(b *testing.B) {
	r := release(b).Serve()
	binary, err := os.Stat(r.Binary)
	require.NoError(b, err)
	figures["Installed size"] = float64(binary.Size()) / (1 << 20)

	figures["Start to the first HTTP 200"] = startTime(b, r)
	for range size(200, 2) {
		tab := r.NewTab("junie")
		require.False(b, tab.Play(fmt.Sprint("items 20 ", *seed)).Failed)
		// Closing ends the agent, so that 200 of them never run at once.
		tab.Do("close")
		tab.Do("reopen")
	}
	figures["Start with 200 stored tabs"] = startTime(b, r)
}

func startTime(b *testing.B, r *harness.Reins) float64 {
	var samples []float64
	for range size(7, 1) {
		r.Quit()
		samples = append(samples, timed(1, func() { require.True(b, answers(r.Serve().URL)) })...)
	}
	return percentile(samples, 50)
}

func answers(address string) bool {
	response, err := http.Get(address)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// activity sums a process's threads: how often they woke, and how long they ran.
func activity(r *harness.Reins) (wakeups int, ran time.Duration) {
	threads, _ := filepath.Glob(r.Proc("task/*"))
	for _, thread := range threads {
		wakeups += harness.StatusField(filepath.Join(thread, "status"), "voluntary_ctxt_switches")
		var nanoseconds time.Duration
		_, _ = fmt.Sscan(r.Read(filepath.Join(thread, "schedstat")), &nanoseconds)
		ran += nanoseconds
	}
	return wakeups, ran
}

func measureIdle(b *testing.B) {
	bare, serving, tray, usedBare, usedTray := release(b), release(b), release(b), release(b), release(b)
	b.Setenv("CGO_ENABLED", "0")
	bare.Binary = install(b, "reins-release-nogui", "-tags", "nogui")
	usedBare.Binary = bare.Binary
	work(b, usedBare.Serve())
	startWithTray(b, usedTray)
	work(b, usedTray)
	time.Sleep(size(time.Minute, 0)) // within which Reins hands its memory back
	bare.Serve()
	serving.Serve()
	startWithTray(b, tray)

	// Long enough to take in the collection that Go forces every two minutes.
	window := size(130*time.Second, 100*time.Millisecond)
	time.Sleep(size(3*time.Second, 0))
	watch := func(r *harness.Reins, name string) (end func()) {
		wakeups, ran := activity(r)
		return func() {
			wakeupsAfter, ranAfter := activity(r)
			figures["Idle wakeups"+name] = float64(wakeupsAfter-wakeups) / window.Seconds()
			figures["Idle CPU"+name] = 100 * (ranAfter - ran).Seconds() / window.Seconds()
		}
	}
	defer watch(tray, "")()
	defer watch(usedTray, " after work")()
	time.Sleep(window)
	for name, r := range map[string]*harness.Reins{
		"Idle memory, headless build": bare, "Idle memory, with the tray": tray, "Idle memory, reins serve from the full build": serving,
		"Idle memory after work, headless build": usedBare, "Idle memory after work, with the tray": usedTray,
	} {
		figures[name], _ = r.Memory()
		b.Logf("%s: %d KiB is Reins's own; the rest is program text that the system can drop.", name, harness.StatusField(r.Proc("status"), "RssAnon"))
	}
}

// work pairs a phone, runs a tab, and imports, searches and follows some history.
func work(b *testing.B, r *harness.Reins) {
	browser := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: true}} //nolint:gosec // as past the browser's warning
	defer browser.CloseIdleConnections()
	phone, err := harness.FollowLink(b, browser, harness.JSON[api.Pairing](r, "pair").URL)
	require.NoError(b, err)
	tab := r.NewTab("junie")
	for turn := range size(10, 1) {
		require.False(b, tab.Play(fmt.Sprint("items 200 ", *seed+turn)).Failed)
	}
	filestest.Usual.Fill(b, uint64(*seed), r.JunieHome, size(50_000_000, 1))
	importAll(r)
	r.Run("config", "set", "historyImport", "auto")
	for _, path := range []string{"/", "/api/conversations/" + tab.ID + "/items", "/api/history/stats", "/api/history/conversations?q=tea"} {
		reply, err := phone.Open(b.Context(), http.MethodGet, path, nil)
		require.NoError(b, err)
		_, err = io.Copy(io.Discard, reply)
		require.NoError(b, errors.Join(err, reply.Close()))
	}
	tab.Do("close")
}

// startWithTray gives Reins a private session bus and a panel, and waits for its icon.
func startWithTray(b *testing.B, r *harness.Reins) {
	// Only a window would connect to the display.
	r.Env["DISPLAY"], r.Env["DBUS_SESSION_BUS_ADDRESS"] = ":99", "unix:path="+filepath.Join(r.Root, "bus")
	for _, daemon := range []*exec.Cmd{
		r.Command("dbus-daemon", "--config-file", filepath.Join(world.Repo(), "e2e/harness/bus.conf"),
			"--address", r.Env["DBUS_SESSION_BUS_ADDRESS"], "--print-address"),
		r.Command(world.Program("panel"), "serve"),
	} {
		ready, err := daemon.StdoutPipe()
		require.NoError(b, err)
		require.NoError(b, daemon.Start())
		b.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
		_, err = ready.Read(make([]byte, 1))
		require.NoError(b, err)
	}
	r.Launch("--port", "0")
	b.Cleanup(r.Quit) // before its bus goes
	harness.Until(b, "the icon shows", func() bool { return r.Command(world.Program("panel"), "show").Run() == nil })
}
