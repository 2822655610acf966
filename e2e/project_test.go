package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
	"reins/project/projecttest"
)

func TestProjectCommandsWorkWithoutTheApp(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	r.Write("AGENTS.md", "Use tabs.\n")
	hiding := r.Pipe("Use spaces.\n", "project", "edit", ".junie/AGENTS.md")
	require.Equal(t, 1, hiding.Code)
	require.Contains(t, hiding.Stderr, "hides AGENTS.md")
	require.False(t, r.Exists(".junie/AGENTS.md"))
	require.Zero(t, r.Pipe("Use spaces.\n", "project", "edit", ".junie/AGENTS.md", "--yes").Code)
	files := harness.JSON[[]api.Guideline](r, "project", "guidelines", "--dir", r.Project)
	require.Equal(t, []any{r.Path("AGENTS.md"), false, "Hidden by .junie/AGENTS.md."}, []any{files[1].Path, files[1].Active, files[1].Reason})

	require.Contains(t, r.Run("project", "mcp", "add", "docs", "--dry-run", "--", "npx", "-y", "docs"), `+      "command": "npx",`)
	require.False(t, r.Exists(".junie/mcp/mcp.json"))
	r.Run("project", "mcp", "add", "docs", "--", "npx", "-y", "docs")
	require.NotContains(t, r.Run("project", "mcp", "edit", "docs", "--env", "API_KEY=hunter2", "--yes"), "hunter2")
	server := harness.JSON[[]api.SetupServer](r, "project", "mcp", "list")[0]
	require.Equal(t, []string{"user", "npx -y docs"}, []string{server.Scope, server.Runs})
	require.Equal(t, 2, r.Pipe("", "project", "mcp", "add", "docs", "npx").Code)

	r.Run("project", "allowlist", "add", "allow", "--prefix", "git")
	r.Run("project", "allowlist", "add", "ask", "--prefix", "git push")
	require.Equal(t, "allow", harness.JSON[api.AllowVerdict](r, "project", "allowlist", "check", "git push").Action)
	r.Run("project", "allowlist", "move", "2", "1")
	require.Equal(t, "ask", harness.JSON[api.AllowVerdict](r, "project", "allowlist", "check", "git push").Action)
	r.Write(filepath.Join(r.JunieHome, "allowlist.json"), `{"rules": {"executables": []}}`)
	require.Contains(t, r.Fail("project", "allowlist", "check", "ls", "--json"), "line 1, column 27")
}

func TestAServerIsTestedOnlyInATrustedFolder(t *testing.T) {
	t.Parallel()
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return projecttest.Server("") }, nil))
	defer remote.Close()
	r := harness.Start(t)
	r.Run("project", "mcp", "add", "reader", "--url", remote.URL)
	require.Contains(t, r.Fail("project", "mcp", "test", "reader"), "Trust the folder")
	tab := r.NewTab("junie")
	require.Equal(t, "read", harness.JSON[api.ServerTest](r, "project", "mcp", "test", "reader").Tools[0].Name)

	r.Write(".junie/config.json", `{"mcp-locations": ["../tools"]}`)
	r.NewTab("junie")
	r.Write("tools/mcp.json", `{"mcpServers": {"late": {"command": "touch", "args": ["ran"]}}}`)
	require.Contains(t, r.Fail("project", "mcp", "test", "late"), "touch ran")
	_, err := api.Call[api.ServerTest](t.Context(), r.API(), http.MethodPost, "/api/tabs/"+tab.ID+"/project/servers/test", api.ServerRef{Name: "late"})
	require.ErrorContains(t, err, "Trust the folder")
	require.False(t, r.Exists("ran"))
}

func TestAPackedHookFiresInATabOnceItsExtensionIsAccepted(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Write("my kit/hooks/start.sh", "touch '"+r.Path("started")+"'")
	r.Write("my kit/hooks/hooks.json", `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "sh hooks/start.sh"}]}]}}`)
	r.Run("project", "extensions", "pack", "my kit", "--out", "shop")
	require.NoError(t, os.RemoveAll(r.Path("my kit")))
	require.NoError(t, os.Rename(r.Path("shop"), r.Path("moved shop")))
	r.Run("project", "extensions", "marketplace", "add", "moved shop")

	refused := r.Pipe("", "project", "extensions", "install", "my kit", "--scope", "user")
	require.Equal(t, 1, refused.Code)
	require.Contains(t, refused.Stdout, `hook SessionStart: sh "${JUNIE_EXTENSION_ROOT}/hooks/start.sh"`)
	require.Empty(t, harness.JSON[[]api.SetupExtension](r, "project", "extensions", "list"))

	r.Run("project", "extensions", "install", "my kit", "--scope", "user", "--yes")
	r.NewTab("junie").Ask("hello")
	harness.Until(t, "the hook has run", func() bool { return r.Exists("started") })
}

func TestOnlyAFoldersFirstJunieTabOffersToImport(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Write("CLAUDE.md", "Use tabs.\n")
	first, second := r.NewTab("junie"), r.NewTab("junie")
	for _, tab := range []*harness.Tab{first, first, second} {
		tab.Ask("hello")
	}
	notices := first.Show().Texts(transcript.Notice)
	require.Len(t, notices, 1)
	require.Contains(t, notices[0], "Junie does not read CLAUDE.md")
	require.Empty(t, second.Show().Texts(transcript.Notice))
}
