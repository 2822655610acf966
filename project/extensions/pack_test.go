package extensions_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/project/extensions"
	"reins/project/hooks"
	"reins/project/projecttest"
	"reins/project/servers"
)

// hookTimeout is Junie's default for most events.
const hookTimeout = 10 * time.Second

// runHook runs a command as Junie does, from some other folder.
func runHook(t *testing.T, command string, env []string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hookTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

func TestAPackedExtensionWorksAfterBeingMoved(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	for name, marketplace := range map[string]string{"native": "acme/shop", "located": "~/github/acme/shop"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, nil)
			definition, err := json.Marshal(map[string]any{"command": "./bin/serve", "args": []string{f.Path("my kit/data/word.txt")}})
			require.NoError(t, err)
			f.Write(files{
				"my kit/skills/s/SKILL.md": "---\nname: s\ndescription: d\n---\n", "my kit/AGENTS.md": "Be kind.", "my kit/.env": "KEY=1",
				"my kit/mcp/mcp.json":  `{"mcpServers": {"m": ` + string(definition) + `}}`,
				"my kit/bin/serve":     "#!/bin/sh\nexec '" + self + "' " + projecttest.ServeArg + ` "$1"`,
				"my kit/data/word.txt": "packed", "my kit/hooks/h.sh": `cat "$1"`,
				"my kit/hooks/hooks.json": `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "timeout": 10,
					"command": "sh hooks/h.sh ${JUNIE_EXTENSION_ROOT}/data/word.txt && echo \" $HOME\" >/dev/null"}]}]}}`,
			})
			require.NoError(t, os.Chmod(f.Path("my kit/bin/serve"), 0o700))
			f.Apply(extensions.Pack(f.Setup(), extensions.Packing{From: f.Path("my kit"), To: f.Path("out"), Name: "kit"}))
			require.NoFileExists(t, f.Path("out/extensions/kit/.env"))
			require.FileExists(t, f.Path("out/extensions/kit/guidelines/AGENTS.md"))

			require.NoError(t, os.RemoveAll(f.Path("my kit")))
			require.NoError(t, os.MkdirAll(f.Path("~/github/acme"), 0o750))
			require.NoError(t, os.Rename(f.Path("out"), f.Path("~/github/acme/shop")))
			f.commit("~/github/acme/shop")
			f.do("install", "kit", "user", marketplace)
			require.NoError(t, os.RemoveAll(f.Path("~/github")))

			require.NoError(t, servers.Use(t.Context(), f.Setup(), projecttest.Supervisor(t), api.ServerRef{Name: "m"},
				func(ctx context.Context, session *mcp.ClientSession) error {
					result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "read"})
					require.NoError(t, err)
					require.Equal(t, []mcp.Content{&mcp.TextContent{Text: "packed"}}, result.Content)
					return nil
				}))

			hook, root := hooks.List(f.Setup()).Hooks[0], extensions.List(f.Setup(), f.store).Installed[0].Path
			require.Contains(t, root, " ")
			require.InDelta(t, hookTimeout.Seconds(), hook.Timeout, 0)
			require.Equal(t, name == "native", strings.Contains(hook.Command, "${JUNIE_EXTENSION_ROOT}"))
			// Junie may set the variable or put its value in the text.
			require.Equal(t, "packed", runHook(t, hook.Command, []string{"JUNIE_EXTENSION_ROOT=" + root}))
			require.Equal(t, "packed", runHook(t, strings.ReplaceAll(hook.Command, "${JUNIE_EXTENSION_ROOT}", root), nil))
		})
	}
}

func TestASkillsOnlyExtensionBringsNoProcess(t *testing.T) {
	f := newFixture(t, files{"kit/skills/s/SKILL.md": "x", "kit/notes.txt": "private", "kit/mcp/mcp.json": `{"mcpServers": {}}`})
	packing := extensions.Packing{From: f.Path("kit"), To: f.Path("kit/out"), Description: "A kit"}
	preview := f.Apply(extensions.Pack(f.Setup(), packing)).Preview()
	var written []string
	for _, diff := range preview.Diffs {
		written = append(written, strings.TrimPrefix(diff.Path, "kit/out/"))
	}
	require.Equal(t, []string{".junie-extension/marketplace.json", "extensions/kit/extension.json", "extensions/kit/skills/s/SKILL.md"}, written)
	require.JSONEq(t, `{"name": "out", "owner": {"name": "out"},
		"extensions": [{"name": "kit", "source": "./extensions/kit", "description": "A kit"}]}`, f.Read("kit/out/"+written[0]))
	require.Empty(t, f.Apply(extensions.Pack(f.Setup(), packing)).Preview().Diffs)

	require.Empty(t, f.do("install", "kit", "", "kit/out").Warnings)
	require.Empty(t, servers.List(f.Setup()).Servers)
	require.Empty(t, hooks.List(f.Setup()).Hooks)
}

func TestWhatIsNotPacked(t *testing.T) {
	for want, content := range map[string]files{
		"nothing to pack":  {"kit/a.txt": ""},
		"like a secret":    {"kit/mcp.json": `{"mcpServers": {"m": {"command": "x", "env": {"API_KEY": "hunter2"}}}}`},
		"uses gone.sh":     {"kit/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"command": "${JUNIE_EXTENSION_ROOT}/gone.sh"}]}]}}`},
		"line 1, column 2": {"kit/mcp/mcp.json": "{]"},
	} {
		f := newFixture(t, content)
		_, err := extensions.Pack(f.Setup(), extensions.Packing{From: f.Path("kit"), To: f.Path("out")})
		require.ErrorContains(t, err, want)
	}
}
