package card_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
	"reins/internal/transcript"
)

func script(t *testing.T, path, body string) {
	require.NoError(t, world.WriteFile(path, "#!/bin/bash\n"+body+"\n"))
	require.NoError(t, os.Chmod(path, 0o755))
}

// installer stands in for JetBrains' script, and leaves the same layout.
const installer = `set -e
echo "$JUNIE_VERSION" >>$HOME/installs
echo "Downloading $JUNIE_VERSION"
while [ -f $HOME/hold ]; do sleep 0.05; done
data=$HOME/.local/share/junie
mkdir -p $data/versions/$JUNIE_VERSION $HOME/.local/bin
ln -sfn versions/$JUNIE_VERSION $data/current
if [ -f $HOME/break ]; then echo "Checksum mismatch" >&2; exit 1; fi
ln -sf $STANDIN $data/versions/$JUNIE_VERSION/junie
printf '#!/bin/sh\nBUILD=$(readlink %s/current) exec %s/current/junie "$@"\n' $data $data >$HOME/.local/bin/junie
chmod +x $HOME/.local/bin/junie
echo "Installed successfully!"
`

// withoutJunie is a workstation with no Junie, and JetBrains' site on loopback. publish names the newest build.
func withoutJunie(t *testing.T) (r *harness.Reins, publish func(build string)) {
	r = harness.New(t)
	site := filepath.Join(r.Root, "site")
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	t.Cleanup(server.Close)
	r.Write(site+"/install.sh", installer)
	r.Env["REINS_JUNIE_SITE"], r.Env["REINS_JUNIE_BUILDS"], r.Env["STANDIN"] = server.URL, server.URL+"/builds.jsonl", r.Env["JUNIE_BIN"]
	delete(r.Env, "JUNIE_BIN")
	platform := "linux-" + strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1)
	return r.Serve(), func(build string) {
		r.Write(site+"/builds.jsonl", fmt.Sprintf(`{"version":%q,"platform":%[2]q}
{"version":"999.1","platform":%[2]q}
{"version":"9999.1","platform":"windows-amd64"}
`, build, platform))
	}
}

func TestJunieIsInstalledAndUpdatedOnlyIfNewer(t *testing.T) {
	t.Parallel()
	r, publish := withoutJunie(t)
	require.False(t, listed(r, "junie").Installed)
	require.Contains(t, r.Fail("agents", "install", "junie"), "404")

	publish("4000.9")
	require.Equal(t, "Junie: installed 4000.9", r.Run("agents", "install", "junie"))
	require.Equal(t, "Junie: 4000.9 is up to date", r.Run("agents", "update", "junie"))
	tab := r.NewTab("junie")
	session := tab.Info().Session

	publish("4000.10")
	r.Write(r.Home+"/break", "")
	require.Contains(t, r.Fail("agents", "update", "junie"), "Checksum mismatch")
	require.Equal(t, "4000.9", listed(r, "junie").Version)
	require.Equal(t, session, tab.Info().Session)
	require.Equal(t, "4000.9\n4000.10\n", r.Read(r.Home+"/installs"))
}

func TestAnUpdateAndATurnNeverOverlap(t *testing.T) {
	t.Parallel()
	r, publish := withoutJunie(t)
	publish("4000.1")
	r.Run("agents", "install", "junie")
	tab := r.NewTab("junie")
	before := tab.Info()
	publish("4000.2")
	tab.Send("run touch made")
	tab.WaitItem(transcript.Approval, transcript.Pending)
	require.Contains(t, r.Fail("agents", "update", "junie"), "busy")
	tab.Answer(transcript.Approval, "allow")
	tab.WaitIdle()

	r.Write(r.Home+"/hold", "")
	r.Run("config", "set", "agentUpdate.junie", "true")
	harness.Until(t, "the installer's progress shows", func() bool {
		return strings.Contains(fmt.Sprint(agentStatus(t, r, "junie").Install.Lines), "Downloading 4000.2")
	})
	require.False(t, harness.Alive(before.PID))
	tab.Send("say After the update.")
	require.Equal(t, api.Working, tab.Show().Tab.State)
	require.NoError(t, os.Remove(r.Home+"/hold"))
	tab.WaitText(transcript.Reply, "After the update.")
	env, _ := lastEnv(r)
	require.Contains(t, env, "versions/4000.2")
	require.Equal(t, before.Session, tab.Info().Session)
}

func TestWhatSomethingElseInstalledIsLeftAlone(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	for name, place := range map[string]string{"gemini": "brew/Cellar/gemini/1/gemini", "codex-acp": "lib/node_modules/codex/index.js"} {
		script(t, filepath.Join(r.Root, place), "exit 1")
		require.NoError(t, os.Symlink(filepath.Join(r.Root, place), filepath.Join(r.Bin, name)))
	}
	r.Serve()
	require.Contains(t, r.Fail("agents", "update", "gemini"), "was installed by Homebrew")
	require.Contains(t, r.Fail("agents", "install", "codex"), "was installed by npm")
	require.Contains(t, r.Fail("agents", "update", "junie"), "was installed by another installer")
}

func TestNodeIsMissingOrTooOld(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	r.Write(r.Data+"/reins.env", "PATH="+r.Bin)
	require.Contains(t, r.Serve().Fail("agents", "install", "claude"), "node is not on PATH; install Node.js")
	script(t, r.Bin+"/node", "echo v20.20.2")
	script(t, r.Bin+"/npm", `[ "${@: -1}" = version ] && echo 1.0.0 || echo '>=22'`)
	require.Contains(t, r.Fail("agents", "install", "claude"), "needs Node.js 22 or newer, and this machine has v20.20.2")
}
