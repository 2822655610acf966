package library_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/project/library"
	"reins/project/projecttest"
)

type files = projecttest.Files

func skill(name string) string { return "---\nname: " + name + "\ndescription: d\n---\n" }

func TestEveryRootIsRead(t *testing.T) {
	scopes := map[string]string{
		".junie/skills/a/SKILL.md": "project", ".agents/skills/b/SKILL.md": "project",
		"~/.junie/skills/c/SKILL.md": "user", "~/.agents/skills/d/SKILL.md": "user", "~/.junie/agent-skills/e/SKILL.md": "user",
		"more/f/SKILL.md": "extra", "flag/g/SKILL.md": "extra", "~/.junie/extensions/m/x/skills/h/SKILL.md": "extension",
		".junie/agents/a.md": "project", ".agents/b.md": "project", "~/.junie/agents/c.md": "user", "~/.agents/d.md": "user",
		"~/.junie/extensions/m/x/agents/e.md": "extension", "~/.junie/mine/f.md": "extra",
		".junie/commands/a.md": "project", "~/.junie/commands/b.md": "user", "~/.junie/extensions/m/x/commands/c.md": "extension",
	}
	f := projecttest.New(t, files{
		".junie/config.json": `{"skill-locations": ["../more", "skills"]}`, "~/.junie/config.json": `{"agent-locations": ["mine"]}`,
		".junie/extensions.json": `{"m": {"extensions": ["x"]}}`, ".junie/skills/README.md": "not a skill",
	})
	f.Args = []string{"--skill-location", "flag"}
	for name := range scopes {
		f.Write(files{name: skill(library.NameOf(name))})
	}
	got := map[string]string{}
	entries := library.List(f.Setup()).Entries
	for _, entry := range entries {
		require.True(t, entry.Active, entry.Label)
		got[entry.Label] = entry.Scope
	}
	require.Equal(t, scopes, got)
	require.Len(t, entries, len(scopes))
}

func TestShadowsAndSwitches(t *testing.T) {
	f := projecttest.New(t, files{
		".junie/skills/a/SKILL.md": skill("same"), "~/.junie/skills/b/SKILL.md": skill("same"),
		".junie/commands/c.md": "x", "~/.junie/commands/c.md": "y",
		".junie/agents/d.md": skill("d"), "~/.junie/config.json": `{"agent-default-location": false, "skill-default-locations": false}`,
		".junie/config.json": `{"skill-default-locations": true}`,
	})
	entries := library.List(f.Setup()).Entries
	for i, want := range []struct {
		active bool
		reason string
	}{{true, "^$"}, {false, "Shadowed by .junie/skills/a"}, {false, "agent-default-location is false"}, {true, "same name"}, {true, "same name"}} {
		require.Equal(t, want.active, entries[i].Active, entries[i].Label)
		require.Regexp(t, want.reason, entries[i].Reason)
	}
}

func TestFrontMatter(t *testing.T) {
	const aSkill, anAgent, aCommand = ".junie/skills/s/SKILL.md", ".junie/agents/a.md", ".junie/commands/c.md"
	for _, c := range []struct{ path, text, description, broken string }{
		{aSkill, "\uFEFF---\r\nname: s\r\ndescription: d\r\n---\r\n", "d", ""},
		{aSkill, "---\nname: s\n---\n# Title\n\nFirst\nlines.\n\nSecond.", "First lines.", ""},
		{aSkill, "---\nname: s\n---\n# Title\n", "", "a paragraph"},
		{aSkill, "---\ndescription: d\n---\n", "d", `needs a "name"`},
		{aSkill, "", "", `needs a "name"`},
		{aSkill, "---\nname: s\ndescription: a: b\n---\n", "", "line 3"},
		{aSkill, "---\nname: s\n", "", "no closing"},
		{anAgent, "---\ndescription: d\ntools: [Read]\n---\n", "d", ""},
		{anAgent, "---\nname: a\n---\ntext", "", `needs a "description"`},
		{anAgent, skill("Big"), "d", "small letter"},
		{aCommand, "Just $text", "", ""},
	} {
		entry := library.List(projecttest.New(t, files{c.path: c.text}).Setup()).Entries[0]
		require.Equal(t, c.description, entry.Description, c.text)
		require.Equal(t, c.broken != "", entry.Broken, c.text)
		require.Contains(t, entry.Reason, c.broken)
	}
}

func TestWhatIsCreatedLoads(t *testing.T) {
	f := projecttest.New(t, nil)
	for _, kind := range []string{"skill", "agent", "command"} {
		fresh := api.NewLibraryEntry{Kind: kind, Name: "review", Description: "Use when: \"x\" # y\n---\nz", Body: "Do it."}
		f.Apply(library.Create(f.Setup(), fresh))
		entries := library.List(f.Setup()).Entries
		entry := entries[len(entries)-1]
		require.Equal(t, []any{kind, "review", fresh.Description, true}, []any{entry.Kind, entry.Name, entry.Description, entry.Active})

		_, err := library.Create(f.Setup(), fresh)
		require.ErrorContains(t, err, "exists")
		fresh.Name = "../up"
		_, err = library.Create(f.Setup(), fresh)
		require.ErrorContains(t, err, "small letter")
	}
}

func TestAddingAFolderToARealConfigChangesOnlyItsLines(t *testing.T) {
	for _, sample := range []string{"config.json", "config-foreign-keys.json"} {
		f := projecttest.New(t, files{".junie/config.json": projecttest.SampleText(t, "config/"+sample), "team skills/a/SKILL.md": skill("a")})
		diff := f.Apply(library.AddFolder(f.Setup(), api.SkillFolder{Path: "team skills"})).Preview().Diffs[0]
		require.Equal(t, 1, diff.Removed, "only the line that gains a comma")
		require.Contains(t, f.Read(".junie/config.json"), "\n    \"../team skills\"\n  ]\n}")
		require.Len(t, library.List(f.Setup()).Entries, 1)
		require.Empty(t, f.Apply(library.AddFolder(f.Setup(), api.SkillFolder{Path: "team skills"})).Preview().Diffs)
	}
}

func TestANoBreakSpaceIsNamed(t *testing.T) {
	err := library.Parse(&api.LibraryEntry{Kind: "skill"}, "---\nname:\u00a0a\ndescription: b\n---\n")
	require.ErrorContains(t, err, "line 2 has a no-break space")
}
