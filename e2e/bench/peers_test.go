package bench

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
)

// contender is a program that serves coding agents to a browser.
type contender struct {
	name string
	// installed is the file or folder that its installation leaves.
	installed string
	port      string
	command   []string
	env       map[string]string
	// signIn returns the facts by which peers.bench.ts gets past the first visit.
	signIn func(r *harness.Reins, address string) map[string]string
	// ready is a text of the first screen that can be used.
	ready string
}

func contenders(b *testing.B) []contender {
	cache, err := os.UserCacheDir()
	require.NoError(b, err)
	in := func(path string) string { return filepath.Join(cache, "reins-test", path) }
	hapi, _ := filepath.Glob(in("peers/hapi/node_modules/@twsxtd/hapi-linux-*/bin/hapi"))
	require.Len(b, hapi, 1)
	reins, token := world.Program("reins-release"), rand.Text()
	return []contender{{
		name: "Reins", installed: reins, port: "4001", command: []string{reins, "serve", "--port", "4001"}, ready: "No tabs yet",
		signIn: func(r *harness.Reins, _ string) map[string]string {
			return map[string]string{"LINK": r.Run("open", "--print")}
		},
	}, {
		// By default it sends pushes through its maker's relay. DO_NOT_TRACK is for the crash reports of its runtime, Bun.
		name: "HAPI", installed: in("peers/hapi/node_modules"), port: "4002", ready: "No sessions yet",
		command: []string{hapi[0], "hub", "--no-relay"},
		env: map[string]string{
			"HAPI_LISTEN_HOST": "127.0.0.1", "HAPI_LISTEN_PORT": "4002", "HAPI_ANDROID_PUSH": "off", "HAPI_IOS_PUSH": "off",
			"CLI_API_TOKEN": token, "DO_NOT_TRACK": "1", "BUN_ENABLE_CRASH_REPORTING": "0",
		},
		signIn: func(_ *harness.Reins, address string) map[string]string {
			return map[string]string{"KEY": "hapi_access_token::" + address, "TOKEN": token}
		},
	}, {
		// Its own command always asks npm for a newer version, and then loads this file. By default it listens on every address.
		name: "CloudCLI", installed: in("peers/cloudcli/node_modules"), port: "4003", ready: "Choose Your Project",
		command: []string{in("node/bin/node"), in("peers/cloudcli/node_modules/@cloudcli-ai/cloudcli/dist-server/server/index.js")},
		env:     map[string]string{"HOST": "127.0.0.1", "SERVER_PORT": "4003"},
		signIn: func(_ *harness.Reins, address string) map[string]string {
			client := &api.Client{HTTP: http.DefaultClient, Base: address}
			account, err := api.Call[struct{ Token string }](b.Context(), client, http.MethodPost, "/api/auth/register",
				map[string]string{"username": "bench", "password": token})
			require.NoError(b, err)
			client.Token = account.Token
			require.NoError(b, client.Do(b.Context(), http.MethodPost, "/api/user/complete-onboarding", struct{}{}))
			return map[string]string{"KEY": "auth-token", "TOKEN": account.Token}
		},
	}}
}

// start returns once the program answers, with a function that ends it.
func (c contender) start(b *testing.B, r *harness.Reins, address string) (cmd *exec.Cmd, stop func()) {
	var output strings.Builder
	cmd = r.Command(c.command[0], c.command[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	require.NoError(b, cmd.Start())
	stop = func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() }
	for started := time.Now(); !answers(address); time.Sleep(time.Millisecond) {
		if !harness.Alive(cmd.Process.Pid) || time.Since(started) > world.Patience {
			stop()
			b.Fatalf("%s did not start:\n%s", c.name, &output)
		}
	}
	return cmd, stop
}

func installedMiB(b *testing.B, path string) (mebibytes float64) {
	require.NoError(b, filepath.Walk(path, func(_ string, file fs.FileInfo, err error) error {
		if err == nil && file.Mode().IsRegular() {
			mebibytes += float64(file.Size()) / (1 << 20)
		}
		return err
	}))
	return mebibytes
}

// BenchmarkPeers runs Reins and similar programs one after another. Use `make bench-peers`.
func BenchmarkPeers(b *testing.B) {
	const sizeRow, startRow, memoryRow = "Installed size, MiB", "Start to the first HTTP 200, ms", "Idle memory, MiB"
	interfaces, err := net.Interfaces()
	require.NoError(b, err)
	for _, found := range interfaces {
		require.True(b, found.Flags&net.FlagUp == 0 || found.Flags&net.FlagLoopback != 0, "run this with `make bench-peers`")
	}
	buildRelease(b)
	all := contenders(b)
	taken, pids, facts := map[string][]float64{}, make([]int, len(all)), make([]map[string]string, len(all))
	add := func(row string, figure float64) { taken[row] = append(taken[row], figure) }
	for i, c := range all {
		r, address := release(b), "http://127.0.0.1:"+c.port
		maps.Copy(r.Env, c.env)
		add(sizeRow, installedMiB(b, c.installed))
		// The first start makes keys and a database, and is not timed.
		cmd, stop := c.start(b, r, address)
		defer func() { stop() }()
		var starts []float64
		for range size(7, 1) {
			stop()
			starts = append(starts, timed(1, func() { cmd, stop = c.start(b, r, address) })...)
		}
		add(startRow, percentile(starts, 50))
		pids[i], facts[i] = cmd.Process.Pid, c.signIn(r, address)
		maps.Copy(facts[i], map[string]string{"ADDRESS": address, "READY": c.ready})
	}
	time.Sleep(size(time.Minute, 0))
	for _, pid := range pids {
		add(memoryRow, float64(harness.StatusField(fmt.Sprintf("/proc/%d/status", pid), "VmRSS"))/1024)
	}
	for i := range all {
		inBrowser(b, "peers.bench.ts", ".", facts[i], func(figure pageFigure) { add(figure.Name, figure.Value) })
	}

	fmt.Print("\n| Measure |")
	for _, c := range all {
		fmt.Printf(" %s |", c.name)
	}
	fmt.Println("\n|---|" + strings.Repeat("---|", len(all)))
	for _, row := range []string{sizeRow, startRow, memoryRow, "Phone, empty cache: KB", "Phone, empty cache: ms"} {
		require.Len(b, taken[row], len(all), row)
		fmt.Printf("| %s | %s |", row, rounded(taken[row][0]))
		for _, figure := range taken[row][1:] {
			fmt.Printf(" %s (%.1fx) |", rounded(figure), figure/taken[row][0])
		}
		fmt.Println()
	}
}
