package extensions_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/internal/workspace/git"
	"reins/project/edit"
	"reins/project/extensions"
	"reins/project/guidelines"
	"reins/project/hooks"
	"reins/project/library"
	"reins/project/market"
	"reins/project/projecttest"
	"reins/project/servers"
)

type files = projecttest.Files

func TestMain(m *testing.M) { projecttest.Main(m) }

type fixture struct {
	*projecttest.Fixture
	t     *testing.T
	store market.Store
}

// newFixture makes git look for GitHub's repositories in ~/github, so that no test can reach the network.
func newFixture(t *testing.T, content files) fixture {
	t.Helper()
	f := projecttest.New(t, content)
	// Git gets the environment as it was first read, so every test uses one path.
	settings := filepath.Join(os.TempDir(), fmt.Sprint("reins-gitconfig-", os.Getpid()))
	require.NoError(t, os.WriteFile(settings, fmt.Appendf(nil, "[url %q]\ninsteadOf = https://github.com/\n", f.Path("~/github")+"/"), 0o600))
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(settings)) })
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
	return fixture{f, t, market.Store{Dir: t.TempDir()}}
}

func (f fixture) commit(dir string) {
	f.t.Helper()
	for _, args := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm x"} {
		_, err := git.Repo{Dir: f.Path(dir)}.Run(f.t.Context(), strings.Fields(args)...)
		require.NoError(f.t, err)
	}
}

func (f fixture) plan(action, name, scope, marketplace string) (*edit.Plan, error) {
	return extensions.Edit(f.t.Context(), f.Setup(), f.store, api.ExtensionEdit{Action: action, Name: name, Scope: scope, Marketplace: marketplace})
}

func (f fixture) do(action, name, scope, marketplace string) api.EditPreview {
	f.t.Helper()
	plan, err := f.plan(action, name, scope, marketplace)
	return f.Apply(plan, err).Preview()
}

// kit is a marketplace in dir whose one extension has some of everything.
func kit(dir string) files {
	const hook = `[{"hooks": [{"type": "command", "command": "sh ${JUNIE_EXTENSION_ROOT}/hooks/h.sh"}]}]`
	return files{
		dir + "/.junie-extension/marketplace.json": `{"name": "shop", "extensions": [{"name": "kit", "source": "./kit"}]}`,
		dir + "/kit/skills/s/SKILL.md":             "---\nname: s\ndescription: one\n---\n",
		dir + "/kit/commands/c.md":                 "Do it.",
		dir + "/kit/guidelines/g.md":               "Be kind.",
		dir + "/kit/mcp/.mcp.json":                 `{"mcpServers": {"m": {"command": "${CLAUDE_PLUGIN_ROOT}/run"}}}`,
		dir + "/kit/hooks/hooks.json":              `{"brave": true, "hooks": {"Stop": ` + hook + `, "PermissionRequest": ` + hook + `}}`,
		dir + "/kit/hooks/h.sh":                    "echo ran",
	}
}

func TestAGitHubExtensionIsInstalledAsJunieWouldAndItsCacheOutlivesRemoval(t *testing.T) {
	f := newFixture(t, kit("~/github/acme/shop"))
	f.commit("~/github/acme/shop")
	const cache = "~/.junie/extensions/github-acme-shop/kit"

	preview := f.do("install", "kit", "project", "acme/shop")
	require.Equal(t, &api.Contents{
		Skills: []string{"s"}, Commands: []string{"c"}, Guidelines: []string{"g"},
		Servers: []string{"m: ${CLAUDE_PLUGIN_ROOT}/run"}, Hooks: []string{"Stop: sh ${JUNIE_EXTENSION_ROOT}/hooks/h.sh"},
	}, preview.Brings)
	require.NotEmpty(t, preview.Warnings)
	require.JSONEq(t, `{"github-acme-shop": {"extensions": ["kit"], "url": "https://github.com/acme/shop",
		"source": {"type": "git", "url": "https://github.com/acme/shop"}}}`, f.Read(".junie/extensions.json"))
	require.Equal(t, f.Path(cache)+"/run", servers.List(f.Setup()).Servers[0].Command)
	require.Equal(t, "Be kind.", guidelines.List(f.Setup()).Combined)
	require.NotRegexp(t, "PermissionRequest|brave", f.Read(cache+"/hooks/hooks.json"))

	f.Write(files{"~/github/acme/shop/kit/skills/s/SKILL.md": "---\nname: s\ndescription: two\n---\n"})
	require.NoError(t, os.Remove(f.Path("~/github/acme/shop/kit/commands/c.md")))
	f.commit("~/github/acme/shop")
	require.Len(t, f.do("update", "kit", "", "").Diffs, 2)
	require.Equal(t, "two", library.List(f.Setup()).Entries[0].Description)
	require.NoDirExists(t, f.Path(cache+"/commands"))

	other := *f.Fixture
	other.Dir = t.TempDir()
	other.Write(files{".junie/extensions.json": f.Read(".junie/extensions.json")})
	f.do("remove", "kit", "", "")
	require.Empty(t, library.List(f.Setup()).Entries)
	require.Len(t, library.List(other.Setup()).Entries, 1)
}

func TestAFolderExtensionLoadsThroughLocationSettingsAndLeavesNoTrace(t *testing.T) {
	const before = "{\n  \"model\": \"m\"\n}\n"
	for scope, base := range map[string]string{"project": ".junie", "user": "~/.junie"} {
		t.Run(scope, func(t *testing.T) {
			f := newFixture(t, kit("~/shop"))
			f.Write(files{".junie/config.json": before, "~/.junie/config.json": before})
			_, err := f.store.Add(t.Context(), f.Setup(), "~/shop")
			require.NoError(t, err)
			f.do("install", "kit", scope, "")

			require.NoFileExists(t, f.Path(".junie/extensions.json"))
			require.Contains(t, f.Read(base+"/config.json"), `"reins-extensions/kit/skills"`)
			require.Equal(t, "kit", library.List(f.Setup()).Entries[0].Origin)
			require.Equal(t, "extension", servers.List(f.Setup()).Servers[0].Scope)
			require.Len(t, guidelines.List(f.Setup()).Importable, 1)
			all := hooks.List(f.Setup()).Hooks
			require.Len(t, all, 1)
			require.Equal(t, scope == "project", all[0].Skipped != "")
			require.Equal(t, scope == "project", f.Read("~/.junie/config.json") == before, "a project's hooks must not go global")
			require.Equal(t, "ran\n", runHook(t, all[0].Command, nil))
			require.Empty(t, f.do("update", "kit", "", "").Diffs)

			f.do("remove", "kit", "", "")
			require.Equal(t, before, f.Read(base+"/config.json")) //nolint:testifylint // the layout matters too
			require.NoDirExists(t, f.Path(base+"/reins-extensions"))
		})
	}
}

func TestAFoldersNameIsNeverRunByAHook(t *testing.T) {
	f := newFixture(t, kit("~/shop"))
	f.Dir = f.Path("~/it's \"$(echo x)\" `echo y`")
	const show = `printf '%s\\n' ${JUNIE_EXTENSION_ROOT} \"${CLAUDE_PLUGIN_ROOT}\" '${JUNIE_EXTENSION_ROOT}'`
	f.Write(files{"a": "", "~/shop/kit/hooks/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"command": "` + show + `"}]}]}}`})
	f.do("install", "kit", "project", "~/shop")
	require.Equal(t, strings.Repeat(f.Path(".junie/reins-extensions/kit")+"\n", 3), runHook(t, hooks.List(f.Setup()).Hooks[0].Command, nil))
}

func TestClaudesFormatAndTheOrderOfTheTwo(t *testing.T) {
	f := newFixture(t, files{
		"~/shop/.claude-plugin/marketplace.json": `{"plugins": [{"name": "p", "source": "./", "skills": ["./all/a"]}]}`,
		"~/shop/all/a/SKILL.md":                  "a", "~/shop/skills/b/SKILL.md": "b",
		"~/shop/.mcp.json":                  `{"bare": {"url": "https://mcp.example"}}`,
		"~/shop/.claude-plugin/plugin.json": `{"name": "p", "mcpServers": {"inline": {"command": "x"}}, "hooks": "./h.json"}`,
	})
	brings := f.do("install", "p", "", "~/shop").Brings
	require.Equal(t, &api.Contents{Skills: []string{"a"}, Servers: []string{"inline: x", "bare: https://mcp.example"}}, brings)
	require.Len(t, servers.List(f.Setup()).Servers, 2)

	f.Write(kit("~/shop"))
	catalog, err := f.store.Add(t.Context(), f.Setup(), "~/shop")
	require.NoError(t, err)
	require.Equal(t, market.NativeManifest, catalog.Manifest)
	require.Equal(t, []api.MarketOffer{{Name: "kit"}}, catalog.Offers)
	require.NoError(t, f.store.Remove("shop"))
	require.Len(t, extensions.List(f.Setup(), f.store).Marketplaces, 1)
}

func TestAManifestsAddress(t *testing.T) {
	f := newFixture(t, kit("~/github/acme/shop"))
	f.commit("~/github/acme/shop")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"plugins": [{"name": "near", "source": "./near"},
			{"name": "far", "source": {"source": "git-subdir", "url": "acme/shop", "path": "kit"}}]}`))
	}))
	defer site.Close()
	require.Equal(t, []string{"s"}, f.do("install", "far", "", site.URL+"/marketplace.json").Brings.Skills)
	_, err := f.plan("install", "near", "", site.URL+"/marketplace.json")
	require.ErrorContains(t, err, "by its git URL")

	f.do("install", "kit", "", "https://raw.githubusercontent.com/acme/shop/HEAD/.junie-extension/marketplace.json")
	require.DirExists(t, f.Path(".junie/reins-extensions/kit"))
}

func TestWhatIsRefused(t *testing.T) {
	f := newFixture(t, files{
		"~/key": "private", "~/shop/linked/a": "",
		"~/shop/.junie-extension/marketplace.json": `{"extensions": [{"name": "up", "source": "../"}, {"name": "../x", "source": "./"},
			{"name": "linked", "source": "./linked"}, {"name": "ref", "source": {"repo": "a/b", "ref": "--help"}}]}`,
		".junie/extensions.json": `{"github-acme-shop": {"url": "https://github.com/other/shop", "extensions": ["swapped"]}}`,
	})
	f.Link("~/shop/linked/b", "~/key")
	for name, want := range map[string]string{"up": "leads out", "../x": "cannot be the name", "linked": "escapes", "ref": "not a branch", "none": "offers no"} {
		_, err := f.plan("install", name, "", "~/shop")
		require.ErrorContains(t, err, want)
	}
	for source, want := range map[string]string{
		"http://shop.example/a.git": "https or ssh", "https://me:pw@shop.example/a.git": "password", "--help": "does not exist", "ext::sh": "does not exist",
	} {
		_, err := market.ParseSource(f.Setup(), source)
		require.ErrorContains(t, err, want)
	}
	_, err := f.plan("update", "swapped", "", "")
	require.ErrorContains(t, err, "another marketplace")
}

func TestTheRealMarketplaceAndExtensionsFile(t *testing.T) {
	original := projecttest.SampleText(t, "config/extensions.json")
	f := newFixture(t, files{".junie/extensions.json": original})
	const clone = "~/github/JetBrains/junie-extensions"
	require.NoError(t, os.CopyFS(f.Path(clone), os.DirFS(projecttest.Sample(t, "marketplace"))))
	f.commit(clone)

	list := extensions.List(f.Setup(), f.store)
	require.Empty(t, list.Problems)
	require.Len(t, list.Installed, 2)
	require.True(t, list.Installed[0].Missing)
	require.Equal(t, []string{"Context7: https://mcp.context7.com/mcp"}, f.do("update", "context7", "", "").Brings.Servers)
	require.Equal(t, original, f.Read(".junie/extensions.json"))
	require.True(t, library.List(f.Setup()).Entries[0].Active)

	f.do("remove", "context7", "", "")
	require.Equal(t, strings.Replace(original, "            \"context7\",\n", "", 1), f.Read(".junie/extensions.json"))
}
