package faults

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

func TestAMissingFolderIsNamed(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	for _, dir := range []string{r.Path("missing"), r.Path("README.md")} {
		require.Contains(t, r.Fail("tab", "new", "--agent", "junie", "--dir", dir), dir)
	}
	require.Empty(t, harness.JSON[[]api.Tab](r, "tab", "list"))

	dir := filepath.Join(r.Home, "removable")
	require.NoError(t, os.Mkdir(dir, 0o755))
	tab := r.NewTab("junie", "--dir", dir)
	tab.Ask("say before")
	r.Quit()
	require.NoError(t, os.Remove(dir))
	r.Restart()
	require.Contains(t, tab.AskFails("say refused"), dir)
	require.NoError(t, os.Mkdir(dir, 0o755))
	require.Equal(t, "after", tab.Ask("say after"))
}

func TestABusyPortIsNamed(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	r := harness.New(t)
	message := r.Fail("serve", "--port", port)
	require.Contains(t, message, port)
	require.Contains(t, message, "--port")
	r.Serve()
}

func TestAnAgentThatCannotStartFailsTheMessageAndKeepsIt(t *testing.T) {
	t.Parallel()
	for start, cause := range map[string]string{"hang": "did not answer", "junk": "did not answer", "exit": "Java Virtual Machine"} {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t).Switch("START", start)
			tab := fullTab(r)
			if start != "exit" {
				r.Run("config", "set", "agentStartTimeout", "1s")
			}
			require.Contains(t, tab.AskFails("say hello"), cause)
			require.Equal(t, []string{"say hello"}, tab.Show().Texts(transcript.User, transcript.Failed))
			for _, record := range r.JunieLog("argv") {
				waitGone(t, int(record.Get("pid").Int()))
			}
			r.Switch("START", "").Run("config", "set", "agentStartTimeout", "1m")
			require.Equal(t, "hello", tab.Ask("say hello"))
		})
	}
}

func TestAMissingJunieSaysWhereItWasSought(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	standIn := r.Env["JUNIE_BIN"]
	delete(r.Env, "JUNIE_BIN")
	folder := filepath.Join(r.Home, ".local", "bin")
	message := r.Serve().Fail("tab", "new", "--agent", "junie", "--dir", r.Project)
	require.Contains(t, message, "junie is not installed (looked on PATH and in "+folder+")")

	require.NoError(t, os.MkdirAll(folder, 0o755))
	require.NoError(t, os.Symlink(standIn, filepath.Join(folder, "junie")))
	require.Equal(t, "found", fullTab(r).Ask("say found"))
}

func TestBadMessagesAreRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := fullTab(r)
	for text, cause := range map[string]string{"\n\t": "empty", "/login": "reins login", strings.Repeat("x", 2<<20): "MiB", strings.Repeat("x", 50<<20): "MiB"} {
		result := r.Pipe(text, "tab", "send", tab.ID, "-")
		require.Equal(t, 1, result.Code)
		require.Contains(t, result.Stderr, cause)
	}
	require.Contains(t, r.Fail("tab", "send", "no-such-tab", "hello"), "no-such-tab")
	require.Contains(t, r.Fail("tab", "send", tab.ID, "hello", "--attach", "no-such-file"), "no-such-file")
	require.Contains(t, r.Fail("tab", "send", tab.ID, "hello", "--attach", "."), "is a folder")
	require.Empty(t, tab.Show().Items)
}

func TestCommandsSayHowToStartReins(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	// A kill leaves the socket's file behind.
	r.Kill()
	require.Contains(t, r.Fail("tab", "list"), "reins serve")
	require.Equal(t, 2, r.Pipe("", "tab", "list", "--no-such-flag").Code)
}
