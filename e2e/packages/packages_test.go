// Package packages_test installs Reins in each way that the manual gives, and runs the main job outside the checkout.
package packages_test

import (
	"crypto/tls"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
	"reins/internal/transcript"
)

// The packages are built before the tests lose the network, and shared with them through this variable.
const distVariable = "REINS_DIST"

func TestMain(m *testing.M) {
	if !world.Isolated() && !strings.Contains(strings.Join(os.Args, " "), "-test.short") {
		dist := filepath.Join(world.Repo(), ".cache", "dist")
		build := exec.Command("sh", "-c", `rm -rf "$REINS_DIST" && packaging/dist linux`)
		os.Setenv(distVariable, dist)
		build.Dir, build.Stdout, build.Stderr = world.Repo(), os.Stderr, os.Stderr
		if build.Run() != nil {
			os.Exit(1)
		}
	}
	harness.Main(m)
}

func run(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CHECKOUT="+world.Repo())
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	return string(output)
}

func TestEachInstallRunsTheMainJob(t *testing.T) {
	require.Contains(t, run(t, os.Getenv(distVariable), "sha256sum --check SHA256SUMS"), ".deb: OK")
	for name, install := range map[string]struct{ script, program string }{
		"deb":        {`dpkg-deb --extract "$REINS_DIST"/*.deb . && test -s usr/lib/systemd/user/reins.service -a -s usr/share/doc/reins/THIRD*`, "usr/bin/reins"},
		"archive":    {`tar -xf "$REINS_DIST"/*.tar.xz && HOME=$PWD make -C reins user-install`, ".local/bin/reins"},
		"go install": {`git clone -q "file://$CHECKOUT" clone && GOBIN=$PWD go install -C clone -trimpath . && rm -rf clone`, "reins"},
	} {
		t.Run(name, func(t *testing.T) {
			place := t.TempDir()
			run(t, place, install.script)
			r := harness.New(t)
			r.Binary = filepath.Join(place, install.program)
			mainJob(t, r.Serve())
		})
	}
}

// mainJob sends a task, pairs a phone, allows a command from it, and goes on in the same session after a restart.
func mainJob(t *testing.T, r *harness.Reins) {
	t.Helper()
	require.NotZero(t, os.Getuid())
	tab := r.NewTab("junie")
	tab.Send("run touch made")
	link, err := url.Parse(harness.JSON[api.Pairing](r, "pair").URL)
	require.NoError(t, err)
	phone := &api.Client{Base: "https://" + link.Host, HTTP: &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}}
	require.NoError(t, phone.Do(t.Context(), http.MethodGet, "/", nil))
	paired, err := api.Call[struct{ Token string }](t.Context(), phone, http.MethodPost, "/api/pair", api.PairRequest{Secret: strings.TrimPrefix(link.Fragment, "pair="), Name: "Phone"})
	require.NoError(t, err)
	phone.Token = paired.Token
	card := tab.WaitItem(transcript.Approval, transcript.Pending)
	require.NoError(t, phone.Do(t.Context(), http.MethodPost, api.TabPath(tab.ID, "answers", card.ID), api.Answer{Choice: "allow"}))
	tab.WaitIdle()
	require.True(t, r.Exists("made"))
	session := tab.Info().Session
	r.Restart()
	require.Equal(t, session, tab.Info().Session)
}
