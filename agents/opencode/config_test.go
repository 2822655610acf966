package opencode

import (
	"errors"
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

func TestMCPToolsAskAndTheRulesOfAFolderAboveStillHold(t *testing.T) {
	top := t.TempDir()
	project := filepath.Join(top, "part")
	require.NoError(t, errors.Join(os.Mkdir(project, 0o700), os.Mkdir(filepath.Join(top, ".git"), 0o700)))
	own := `{"tools": {"old_tool": false}, "permission": {"db_*": "deny", "db_read": "allow", "external_directory": {"~/notes/*.md": "allow",}}}`
	require.NoError(t, os.WriteFile(filepath.Join(top, "opencode.json"), []byte(own), 0o600))
	config := gjson.Parse(askingConfig(proc.Env{"XDG_CONFIG_HOME=" + t.TempDir()}, project))
	require.Contains(t, config.Get("permission").Raw,
		`{"*_*":"ask","plan_*":"deny","old_tool*":"deny","db_**":"deny","db_read*":"ask","external_directory*":{"~/notes/*.md":"allow"},`)
}
