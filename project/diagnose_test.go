package project_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/project"
	"reins/project/projecttest"
)

func TestDiagnose(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{"AGENTS.md": "a"})
	require.Zero(t, project.Diagnose(f.Setup()))

	f.Write(projecttest.Files{
		".junie/AGENTS.md": "b", ".junie/config.json": "{]", "~/.junie/allowlist.json": `{"defaultBehavior": "deny"}`,
		"~/.junie/config.json": `{"hooks": {"PermissionRequest": [{"hooks": [{"command": "true"}]}]}}`,
	})
	d := project.Diagnose(f.Setup())
	require.Regexp(t, `^Junie would reject .*column 21.*\n.*config.json, line 1, column 2[^\n]*$`, strings.Join(d.Failures, "\n"))
	require.Regexp(t, `^AGENTS.md: Hidden.*\nPermissionRequest hook .* approves[^\n]*$`, strings.Join(d.Warnings, "\n"))
	require.Contains(t, d.Notes[0], "does not work in one-shot runs, over ACP")
}
