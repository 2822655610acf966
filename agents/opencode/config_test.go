package opencode

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/internal/proc"
)

func TestOpenCodeAsksAndKeepsTheUsersDenials(t *testing.T) {
	project := t.TempDir()
	own := `{"permission": {"bash": {"rm *": "deny", "ls *": "allow"}, "webfetch": "deny", "edit": "allow"}} // mine`
	require.NoError(t, os.WriteFile(filepath.Join(project, "opencode.jsonc"), []byte(own), 0o600))
	config := gjson.Parse(askingConfig(proc.Env{"XDG_CONFIG_HOME=" + t.TempDir(), configVariable + `={"model":"m"}`}, project))

	require.Equal(t, "m", config.Get("model").Str)
	for _, place := range []string{"permission", "agent.build.permission"} {
		// The order matters: the last match wins.
		require.Equal(t, []string{`{"*":"ask","rm *":"deny","ls *":"ask"}`, "ask", "deny"},
			[]string{config.Get(place + ".bash").Raw, config.Get(place + ".edit").Str, config.Get(place + ".webfetch").Str})
	}
	require.Equal(t, "deny", config.Get("agent.plan.permission.edit").Str)
}
