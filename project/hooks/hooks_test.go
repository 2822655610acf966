package hooks_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/project/hooks"
	"reins/project/projecttest"
)

func one(event string) string {
	return `{"hooks": {"` + event + `": [{"hooks": [{"type": "command", "command": "notify --token hunter2"}]}]}}`
}

func TestWhereEachEventFires(t *testing.T) {
	const yes, part, no = "supported", "partial", "unsupported"
	for event, want := range map[string][3]string{
		"SessionStart": {yes, yes, part}, "PreToolUse": {yes, yes, part}, "SessionEnd": {yes, yes, part},
		"UserPromptSubmit": {yes, no, no}, "PermissionRequest": {yes, no, no},
		"Stop": {yes, yes, no}, "StopFailure": {yes, yes, no}, "PostToolUse": {part, part, no},
		"Notification": {no, no, no},
	} {
		hook := hooks.List(projecttest.New(t, projecttest.Files{"~/.junie/config.json": one(event)}).Setup()).Hooks[0]
		require.Equal(t, want, [3]string{hook.Fires.Terminal, hook.Fires.OneShot, hook.Fires.ACP}, event)
		require.Equal(t, event == "PermissionRequest", len(hook.Warnings) > 0, event)
		require.NotContains(t, hook.Command, "hunter2")
	}
}

func TestSourcesAreJoinedAndAProjectsOwnAreSkipped(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{
		"extra.json": one("Stop"), ".junie/config.json": one("Stop"), "~/.junie/config.json": one("Stop"),
		"~/.junie/extensions/extensions.json":      `{"m": {"extensions": ["e"]}}`,
		"~/.junie/extensions/m/e/hooks/hooks.json": one("Stop"),
	})
	f.Args = []string{"--config-location=extra.json"}
	skipped := map[string]bool{}
	for _, hook := range hooks.List(f.Setup()).Hooks {
		skipped[hook.Scope] = hook.Skipped != ""
	}
	require.Equal(t, map[string]bool{"extra": false, "project": true, "user": false, "extension": false}, skipped)
}

func TestAMalformedEntryIsReportedWithItsPlace(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{"~/.junie/config.json": "{\"hooks\": {\"Stop\": [\n  {\"command\": \"x\"}]}}"})
	require.Contains(t, hooks.List(f.Setup()).Problems[0], "line 2, column 3")
}

func TestRealHooks(t *testing.T) {
	f := projecttest.New(t, projecttest.Files{"~/.junie/config.json": projecttest.SampleText(t, "config/hooks.json")})
	list := hooks.List(f.Setup())
	require.Empty(t, list.Problems)
	require.Len(t, list.Hooks, 7)
	require.InDelta(t, 310, list.Hooks[3].Timeout, 0)
	require.Contains(t, list.Hooks[3].Warnings[0], "approves")
}
