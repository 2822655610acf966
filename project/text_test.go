package project_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/project"
	"reins/project/projecttest"
)

func TestTextKeepsHowItWasSavedAndIsRefusedIfItChangedWhileOpen(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{"AGENTS.md": "\uFEFFa\r\n"})
	text, err := project.OpenText(f.Setup(), "AGENTS.md")
	require.NoError(t, err)
	require.Equal(t, "a\n", text.Text)

	text.Text += "b\n"
	f.Apply(project.SaveText(f.Setup(), text))
	require.Equal(t, "\uFEFFa\r\nb\r\n", f.Read("AGENTS.md"))
	_, err = project.SaveText(f.Setup(), text)
	require.ErrorContains(t, err, "changed meanwhile")
}

func TestSavingWarnsOfHiddenGuidanceAndBrokenFrontMatter(t *testing.T) {
	const agent = ".junie/agents/a.md"
	f := projecttest.New(t, projecttest.Files{"AGENTS.md": "a", agent: "---\ndescription: d\n---\n"})
	for path, warning := range map[string]string{".junie/AGENTS.md": "hides AGENTS.md", agent: `needs a "description"`} {
		text, err := project.OpenText(f.Setup(), path)
		require.NoError(t, err)
		text.Text = "new"
		plan, err := project.SaveText(f.Setup(), text)
		require.NoError(t, err)
		require.Contains(t, plan.Preview().Warnings[0], warning)
	}
}

func TestOnlyListedFilesOpen(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{"~/.junie/config.json": "{}", "README.md": "", "~/key": "private"})
	f.Link("AGENTS.md", "~/key")
	for _, path := range []string{"~/.junie/config.json", "README.md", "../../a home/key", "AGENTS.md"} {
		text, err := project.OpenText(f.Setup(), path)
		require.Error(t, err, path)
		require.Empty(t, text.Text)
		_, err = project.SaveText(f.Setup(), api.SetupText{Path: path, Text: "x"})
		require.Error(t, err, path)
	}
}

func TestEmptyingAFileWarns(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{"AGENTS.md": "a"})
	text, err := project.OpenText(f.Setup(), "AGENTS.md")
	require.NoError(t, err)
	text.Text = ""
	require.Contains(t, f.Apply(project.SaveText(f.Setup(), text)).Preview().Warnings[0], "loses all")
}
