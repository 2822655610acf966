package faults

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

func TestAnAgentAndItsNodeAreFoundThroughTheShellsRCFile(t *testing.T) {
	t.Parallel()
	r := harness.New(t, "copilot")
	r.Env["PATH"], r.Env["SHELL"] = filepath.Join(r.Root, "nothing"), "/bin/bash"
	r.Write(filepath.Join(r.Home, ".bashrc"), "export PATH="+r.Bin+":$PATH\n")
	require.Equal(t, "found", r.Serve().NewTab("copilot").Ask("say found"))
}

func TestARudeRCFileDoesNotHoldReinsUp(t *testing.T) {
	t.Parallel()
	t.Run("it prints and asks", func(t *testing.T) {
		t.Parallel()
		r := harness.New(t)
		r.Write(filepath.Join(r.Home, ".profile"), "echo PATH=/wrong; printf 'Update now? '; read answer; export FROM_RC=yes\n")
		require.Equal(t, "yes", fullTab(r.Serve()).Ask("run test $FROM_RC = yes && touch seen\nsay yes"))
		require.True(t, r.Exists("seen"))
	})
	t.Run("it never ends", func(t *testing.T) {
		t.Parallel()
		// A busy machine can use up the shell's time too, so this asks for one start in which it was not.
		harness.Until(t, "Reins answers without waiting out the shell", func() bool {
			r := harness.New(t)
			// It ends only after Reins has answered, unless Reins gives up on it first.
			r.Write(filepath.Join(r.Home, ".profile"), "until [ -e ~/answered ]; do sleep 0.05; done; export FROM_RC=yes\n")
			r.Serve().Run("status")
			r.Write(filepath.Join(r.Home, "answered"), "")
			fullTab(r).Ask("run test $FROM_RC = yes && touch seen")
			return r.Exists("seen")
		})
	})
}

func TestNoProcessOutlivesItsTab(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*harness.Reins, *harness.Tab){
		"closed":          func(_ *harness.Reins, tab *harness.Tab) { tab.Do("close") },
		"agent restarted": func(_ *harness.Reins, tab *harness.Tab) { tab.Do("set", "--model", "mix.hard"); tab.Info() },
		"agent died":      func(_ *harness.Reins, tab *harness.Tab) { tab.AskFails("die") },
		"Reins quit":      func(r *harness.Reins, _ *harness.Tab) { r.Quit() },
		"Reins killed":    func(r *harness.Reins, _ *harness.Tab) { r.Kill(); r.Restart() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t)
			tab := fullTab(r)
			pids := spawnGrandchild(t, r, tab)
			end(r, tab)
			waitGone(t, pids...)
		})
	}
}

func TestAwkwardFolderNamesWork(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Work (old)/my app", "桌面/é", "50% #1 & $HOME?/-x"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := harness.New(t)
			r.Project = filepath.Join(r.Home, name)
			require.NoError(t, r.MakeProject(r.Project))
			r.Data = filepath.Join(r.Root, name)
			r.Env["REINS_HOME"] = r.Data
			tab := fullTab(r.Serve())

			const attached = "résumé (1) 图.txt"
			r.Write(attached, "attached text")
			tab.Ask("run pwd\nedit README.md first => 1st\nsay done", "--attach", attached)
			r.Restart()
			require.Equal(t, r.Project, tab.Info().Dir)
			shown := tab.Show()
			tools := shown.Of(transcript.Tool, transcript.Done)
			require.Equal(t, r.Project, strings.TrimSpace(tools[0].Output))
			require.Equal(t, "README.md", filepath.Base(tools[1].Diffs[0].Path))

			upload := shown.Items[0].Attachments[0]
			require.Equal(t, attached, upload.Name)
			download, err := r.API().Open(t.Context(), http.MethodGet, api.TabPath(tab.ID, "attachments", upload.ID), nil)
			require.NoError(t, err)
			defer download.Close()
			text, err := io.ReadAll(download)
			require.NoError(t, err)
			require.Equal(t, "attached text", string(text))
		})
	}
}

func TestALongDataFolderPathWorks(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	// A Unix socket's path can hold only about a hundred bytes.
	r.Env["REINS_HOME"] = filepath.Join(r.Root, strings.Repeat("a long folder name/", 8))
	require.Equal(t, "here", fullTab(r.Serve()).Ask("say here"))
}

func TestOneReinsPerDataFolder(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	require.Contains(t, r.Fail("serve", "--port", "0"), "already running")
	require.Equal(t, r.Process.Pid, harness.JSON[api.Status](r, "status").PID)
}

func TestTheDataFolderIsPrivate(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	fullTab(r).Ask("say hello")
	for _, path := range []string{r.Data, databasePath(r), filepath.Join(r.Data, "reins.sock")} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		require.Zero(t, info.Mode().Perm()&0o077, path)
	}
}
