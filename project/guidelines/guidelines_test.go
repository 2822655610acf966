package guidelines_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/project/edit"
	"reins/project/guidelines"
	"reins/project/projecttest"
)

type files = projecttest.Files

func TestPrecedence(t *testing.T) {
	const (
		own, top, global   = ".junie/AGENTS.md", "AGENTS.md", "~/.junie/AGENTS.md"
		playbook, rule     = ".junie/playbook.md", ".junie/rules/a.md"
		legacy, legacyPart = ".junie/guidelines.md", ".junie/guidelines/a.md"
		team               = ".junie/team.md"
	)
	named := func(path string) string { return `{"guidelines-location": "` + path + `"}` }
	for name, c := range map[string]struct {
		config    files
		args, env []string
		// want is in order: + active, - hidden, then ? if uncertain.
		want [][2]string
	}{
		"nothing":              {},
		"own file alone":       {want: [][2]string{{own, "+"}, {top, "-"}, {playbook, "-"}, {rule, "-"}, {legacy, "-"}, {global, "+"}}},
		"top with companions":  {want: [][2]string{{top, "+"}, {playbook, "+"}, {rule, "+"}, {".junie/rules/b.md", "+"}, {legacy, "-"}, {legacyPart, "-"}}},
		"companions alone":     {want: [][2]string{{playbook, "+?"}, {rule, "+?"}, {legacy, "-?"}}},
		"legacy file":          {want: [][2]string{{legacy, "+"}, {global, "+"}}},
		"legacy folder":        {want: [][2]string{{legacyPart, "+"}}},
		"both legacy forms":    {want: [][2]string{{legacy, "+"}, {legacyPart, "-?"}}},
		"global alone":         {want: [][2]string{{global, "+"}}},
		"setting":              {config: files{".junie/config.json": named("../CLAUDE.md")}, want: [][2]string{{"CLAUDE.md", "+"}, {own, "-"}, {global, "+"}}},
		"setting names top":    {config: files{".junie/config.json": named("../AGENTS.md")}, want: [][2]string{{top, "+"}, {own, "-"}, {rule, "-"}}},
		"setting names no one": {config: files{".junie/config.json": named("gone.md")}, want: [][2]string{{top, "+"}}},
		"user's setting":       {config: files{"~/.junie/config.json": named("mine.md")}, want: [][2]string{{"~/.junie/mine.md", "+"}, {top, "-"}}},
		"project beats user":   {config: files{".junie/config.json": named("team.md"), "~/.junie/config.json": named("mine.md"), "~/.junie/mine.md": "x"}, want: [][2]string{{team, "+"}}},
		"flag beats all":       {config: files{".junie/config.json": named("x.md"), ".junie/x.md": "x"}, args: []string{"--guidelines-filename", "team.md"}, env: []string{"JUNIE_GUIDELINES_FILENAME=x.md"}, want: [][2]string{{team, "+"}, {own, "-"}}},
		"variable":             {env: []string{"JUNIE_GUIDELINES_FILENAME=team.md"}, want: [][2]string{{team, "+"}, {own, "-"}}},
		"config switched off":  {config: files{".junie/config.json": named("team.md"), team: "x"}, args: []string{"--config-default-locations=false"}, want: [][2]string{{top, "+"}}},
		"extension":            {config: files{".junie/extensions.json": `{"m": {"extensions": ["e"]}}`}, want: [][2]string{{own, "+"}, {"~/.junie/extensions/m/e/guidelines/g.md", "+"}}},
	} {
		t.Run(name, func(t *testing.T) {
			f := projecttest.New(t, c.config)
			f.Args, f.Env = c.args, f.Env.With(c.env...)
			for _, file := range c.want {
				f.Write(files{file[0]: "text of <" + file[0] + ">"})
			}
			list := guidelines.List(f.Setup())
			var got [][2]string
			for _, file := range list.Files {
				state := map[bool]string{true: "+", false: "-"}[file.Active] + map[bool]string{true: "?"}[file.Uncertain]
				got = append(got, [2]string{file.Label, state})
				require.NotEmpty(t, file.Reason)
				if file.Active {
					require.Contains(t, list.Combined, "<"+file.Label+">")
				} else {
					require.NotContains(t, list.Combined, "<"+file.Label+">")
				}
			}
			require.Equal(t, c.want, got)
		})
	}
}

func TestIdenticalTextCountsOnceHoweverItWasSaved(t *testing.T) {
	f := projecttest.New(t, files{"AGENTS.md": "a\nb\n", "~/.junie/AGENTS.md": "\uFEFFa\r\nb"})
	list := guidelines.List(f.Setup())
	require.Equal(t, "a\nb", list.Combined)
	require.Contains(t, list.Files[1].Reason, "counts once")
}

func TestCreatingAFileWarnsOfWhatItHides(t *testing.T) {
	for _, c := range []struct{ existing, created, warning string }{
		{"AGENTS.md", ".junie/AGENTS.md", "hides AGENTS.md"},
		{".junie/rules/a.md", ".junie/AGENTS.md", "hides .junie/rules/a.md"},
		{".junie/guidelines.md", "AGENTS.md", "hides .junie/guidelines.md"},
		{".junie/rules/a.md", "AGENTS.md", ""},
		{"~/.junie/AGENTS.md", ".junie/AGENTS.md", ""},
	} {
		f := projecttest.New(t, files{c.existing: "x"})
		plan := edit.New(f.Setup())
		guidelines.WarnOfHiding(f.Setup(), plan, f.Path(c.created))
		if warnings := plan.Preview().Warnings; c.warning == "" {
			require.Empty(t, warnings)
		} else {
			require.Len(t, warnings, 1)
			require.Contains(t, warnings[0], c.warning)
		}
	}
}

func TestImportAppendsToTheFileInForceOnce(t *testing.T) {
	f := projecttest.New(t, files{
		".junie/guidelines.md": "Old.\r\n", "CLAUDE.md": "Use tabs.\n", ".cursorrules": "Use tabs.",
		".github/copilot-instructions.md": "Be brief.", "GEMINI.md": "",
	})
	require.Len(t, guidelines.List(f.Setup()).Importable, 3)
	f.Apply(guidelines.Import(f.Setup(), nil))
	require.Equal(t, "Old.\r\n\r\n<!-- Imported from CLAUDE.md -->\r\nUse tabs.\r\n\r\n"+
		"<!-- Imported from .github/copilot-instructions.md -->\r\nBe brief.\r\n", f.Read(".junie/guidelines.md"))
	require.Empty(t, guidelines.List(f.Setup()).Importable)
	require.NoFileExists(t, f.Path("AGENTS.md"))
}

func TestAProjectCannotPassOffAPrivateFileAsGuidelines(t *testing.T) {
	f := projecttest.New(t, files{"~/key": "private", ".junie/config.json": `{"guidelines-location": "~/key"}`})
	f.Link("CLAUDE.md", "~/key")
	list := guidelines.List(f.Setup())
	require.Empty(t, list.Combined)
	require.Empty(t, list.Importable)
	require.Len(t, list.Problems, 2)
}

func TestAProjectCannotImportIntoGitsFiles(t *testing.T) {
	f := projecttest.New(t, files{".git/config": "", "CLAUDE.md": "[core]", ".junie/config.json": `{"guidelines-location": "../.git/config"}`})
	_, err := guidelines.Import(f.Setup(), nil)
	require.ErrorContains(t, err, "git's own files")
}

func TestRealConfigs(t *testing.T) {
	for sample, want := range map[string]string{"config.json": "claude", "config-foreign-keys.json": "top"} {
		f := projecttest.New(t, files{".junie/config.json": projecttest.SampleText(t, "config/"+sample), "CLAUDE.md": "claude", "AGENTS.md": "top"})
		list := guidelines.List(f.Setup())
		require.Equal(t, want, list.Combined)
		require.Empty(t, list.Problems)
	}
}
