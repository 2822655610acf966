package updater

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/store"
)

// workstation is an agent, its recipe and its tabs, with installs that take installTime.
type workstation struct {
	agents.Agent
	*Updater
	t *testing.T

	mu    sync.Mutex
	state state
}

type state struct {
	version, latest            string
	busy, broken               bool
	checks, installs, releases int
	slept                      time.Duration
}

const installTime = 10 * time.Second

func (w *workstation) with(change func(*state)) state {
	w.mu.Lock()
	defer w.mu.Unlock()
	if change != nil {
		change(&w.state)
	}
	return w.state
}

func (*workstation) Info() agents.Info               { return agents.Info{ID: "junie", Name: "Junie"} }
func (*workstation) Locate(proc.Env) (string, error) { return "/junie", nil }
func (w *workstation) Owned(proc.Env, string) string { return w.with(nil).version }

func (w *workstation) Latest(context.Context, Tools) (string, error) {
	return w.with(func(s *state) { s.checks++ }).latest, nil
}

func (w *workstation) Install(_ context.Context, _ Tools, version string) error {
	time.Sleep(installTime)
	if w.with(func(s *state) { s.installs++ }).broken {
		return errors.New("the disk is full")
	}
	w.with(func(s *state) { s.version = version })
	return nil
}

func (w *workstation) after(d time.Duration) state {
	time.Sleep(d)
	synctest.Wait()
	return w.with(nil)
}

func (w *workstation) turnOn() { require.NoError(w.t, w.Settings.Set("agentUpdate.junie", "true")) }

func onWorkstation(t *testing.T, test func(*testing.T, *workstation)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
		require.NoError(t, err)
		defer db.Close()
		saved, err := settings.Open(t.Context(), db)
		require.NoError(t, err)
		w := &workstation{t: t, state: state{version: "999.9", latest: "999.9"}}
		w.Updater = New(t.Context(), Config{
			Agents: func() []agents.Agent { return []agents.Agent{w} }, Recipes: map[string]Recipe{"junie": w},
			Env: func() proc.Env { return nil }, Settings: saved, Changed: func() {},
			Busy:    func(string) bool { return w.with(nil).busy },
			Release: func(string) { w.with(func(s *state) { s.releases++ }) },
		})
		w.now = func() time.Time { return time.Now().Add(w.with(nil).slept) }
		go w.Run()
		test(t, w)
	})
}

func TestHourlyIsOffUntilTurnedOnAndInstallsOnlyANewerBuild(t *testing.T) {
	onWorkstation(t, func(t *testing.T, w *workstation) {
		require.Zero(t, w.after(5*time.Hour).checks)
		w.turnOn()
		require.Equal(t, 1, w.after(59*time.Minute).checks)
		require.Equal(t, 2, w.after(2*time.Minute).checks)

		w.with(func(s *state) { s.latest = "999.8" })
		require.Zero(t, w.after(time.Hour).installs)
		require.Equal(t, "999.9 is up to date", w.Status(w).Result)

		w.with(func(s *state) { s.latest = "999.10" })
		require.Equal(t, "999.10", w.after(time.Hour).version)
		require.Equal(t, 1, w.after(3*time.Hour).installs)

		require.NoError(t, w.Settings.Set("agentUpdate.junie", "false"))
		require.Equal(t, w.with(nil).checks, w.after(5*time.Hour).checks)
	})
}

func TestHourlyChecksSoonAfterTheMachineWakes(t *testing.T) {
	onWorkstation(t, func(t *testing.T, w *workstation) {
		w.turnOn()
		require.Equal(t, 1, w.after(5*time.Minute).checks)
		w.with(func(s *state) { s.slept = 8 * time.Hour })
		require.Equal(t, 2, w.after(glance).checks)
	})
}

func TestAnUpdateWaitsForBusyTabs(t *testing.T) {
	onWorkstation(t, func(t *testing.T, w *workstation) {
		w.with(func(s *state) { s.latest, s.busy = "1000.1", true })
		w.turnOn()
		waited := w.after(30 * time.Minute)
		require.Equal(t, []int{1, 0, 0}, []int{waited.checks, waited.installs, waited.releases})
		require.Contains(t, w.Status(w).Result, "busy")

		w.with(func(s *state) { s.busy = false })
		done := w.after(2 * glance)
		require.Equal(t, "1000.1", done.version)
		require.Equal(t, 1, done.releases)
	})
}

func TestAMessageWaitsForTheUpdateWhetherOrNotItWorks(t *testing.T) {
	for broken, version := range map[bool]string{false: "1000.1", true: "999.9"} {
		onWorkstation(t, func(t *testing.T, w *workstation) {
			w.with(func(s *state) { s.latest, s.broken = "1000.1", broken })
			w.turnOn()
			w.after(time.Second)
			_, err := w.Start(w, "")
			require.ErrorContains(t, err, "already")

			sent := time.Now()
			require.NoError(t, w.Wait(t.Context(), "junie"))
			require.Equal(t, installTime-time.Second, time.Since(sent))
			require.Equal(t, version, w.Version(w))
			require.Equal(t, broken, w.Status(w).Failed)
			require.Equal(t, 1, w.after(30*time.Minute).installs, "a failure is not tried again within the hour")
		})
	}
}

func TestVersions(t *testing.T) {
	for output, version := range map[string]string{
		"Junie version: 26.9.21 (3294.5)": "3294.5", "GitHub Copilot CLI 1.0.102.": "1.0.102",
		"@agentclientprotocol/codex-acp 2.14.1": "2.14.1", "0.73.0-preview.1": "0.73.0-preview.1",
	} {
		require.Equal(t, version, versionIn(output))
	}
	require.Negative(t, compareVersions("0.73.0-preview.1", "0.73.0"))
	require.Negative(t, compareVersions("20.20.2", "22"))
	require.Zero(t, compareVersions("22.0.0", "22"))
}
