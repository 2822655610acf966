package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

// teamOf returns the team of the project.
func teamOf(r *harness.Reins) api.Team {
	return harness.JSON[[]api.Team](r, "team", "status", "--dir", r.Project)[0]
}

// awaitClaim waits until the project's team has a claim on path, and returns its holder.
func awaitClaim(t *testing.T, r *harness.Reins, path string) (member string) {
	t.Helper()
	harness.Until(t, path+" is claimed", func() bool {
		for _, claim := range teamOf(r).Claims {
			if claim.Path == path {
				member = claim.Member
			}
		}
		return member != ""
	})
	return member
}

// holdReadme has a tab edit README.md and stay in its turn until the file "go" appears.
func holdReadme(t *testing.T, r *harness.Reins, tab *harness.Tab) (member string) {
	t.Helper()
	tab.Do("set", "--title", "Reword the introduction")
	tab.Send("edit README.md first line => held line\nwait-for " + r.Path("go") + "\nsay Done.")
	harness.Until(t, "the holder has edited", func() bool { return strings.Contains(r.Read("README.md"), "held line") })
	return awaitClaim(t, r, "README.md")
}

const rivalEdit = "edit README.md second line => rival line"

func toolOutputs(tab *harness.Tab) (outputs string) {
	for _, item := range tab.Show().Of(transcript.Tool) {
		outputs += item.Output + "\n"
	}
	return outputs
}

func modelHeard(r *harness.Reins, agent, text string) bool {
	for _, request := range r.Model.Requests() {
		if request.Agent == agent && strings.Contains(request.Body, text) {
			return true
		}
	}
	return false
}

func TestTeamStopsARealAgentUntilTheClaimEnds(t *testing.T) {
	for _, pair := range [][2]string{{"claude", "copilot"}, {"copilot", "claude"}, {"copilot", "codex"}, {"copilot", "opencode"}, {"copilot", "gemini"}} {
		holderAgent, rivalAgent := pair[0], pair[1]
		t.Run(rivalAgent, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t, holderAgent, rivalAgent)
			level := "full"
			if rivalAgent == "codex" { // it asks before an edit only at Ask
				level = "ask"
			}
			holder, rival := r.NewTab(holderAgent, "--level", "full"), r.NewTab(rivalAgent, "--level", level)
			member := holdReadme(t, r, holder)

			rival.Ask(rivalEdit)
			require.NotContains(t, r.Read("README.md"), "rival line")
			rival.WaitText(transcript.Notice, `Stopped an edit: "README.md" is claimed by `+member)
			require.True(t, modelHeard(r, rivalAgent, "Reword the introduction"), "the briefing")
			require.True(t, modelHeard(r, rivalAgent, "is claimed by "+member), "why it was stopped")

			r.Run("team", "release", member, "README.md")
			rival.WaitText(transcript.Notice, `The claim on "README.md" has ended`)
			if rival.Send(rivalEdit); level == "ask" {
				rival.Answer(transcript.Approval, "allow")
			}
			shown := rival.WaitIdle()
			require.Contains(t, r.Read("README.md"), "held line\nrival line")
			require.True(t, modelHeard(r, rivalAgent, "You may edit it now"))
			require.NotContains(t, strings.Join(shown.Texts(transcript.Notice), "\n"), "could not be stopped")

			rival.Do("set", "--level", "full")
			rival.Ask(`mcp reins/send {"text":"It is yours again"}`)
			team := teamOf(r)
			sent := team.Messages[len(team.Messages)-1]
			require.Equal(t, "It is yours again", sent.Text, rival.Show())
			require.Regexp(t, "^"+rivalAgent+`-\d$`, sent.From)
			require.Len(t, team.Members, 2, "its MCP server speaks for its tab")
		})
	}
}

func TestTeamReportsARealAgentThatEditsUnasked(t *testing.T) {
	for _, rivalAgent := range []string{"claude", "codex"} {
		t.Run(rivalAgent, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t, rivalAgent)
			holder, rival := r.NewTab("junie", "--level", "full"), r.NewTab(rivalAgent, "--level", "auto")
			member := holdReadme(t, r, holder)
			rival.Ask(rivalEdit)
			rival.WaitText(transcript.Notice, `This tab changed "README.md", but "README.md" is claimed by `+member)
			holder.WaitText(transcript.Notice, "while this tab held the claim")
			require.True(t, modelHeard(r, rivalAgent, "Leave it alone now"))
		})
	}
}

func TestTeamStopsASecondJunieTab(t *testing.T) {
	for _, run := range []string{"acp", "oneshot"} {
		t.Run(run, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t)
			r.Run("config", "set", "agentRun.junie", run)
			holder, rival := r.NewTab("junie", "--level", "full"), r.NewTab("junie", "--level", "full")
			member := holdReadme(t, r, holder)

			rival.Ask(rivalEdit + "\nrun echo rival line >> README.md\nwrite other.txt free\nsay Tried.")
			require.NotContains(t, r.Read("README.md"), "rival line")
			require.Equal(t, "free", r.Read("other.txt"))
			require.Contains(t, toolOutputs(rival), `"README.md" is claimed by `+member+`, which is editing it (its task: "Reword the introduction")`)

			r.Write("go", "")
			require.Empty(t, holder.WaitIdle().Of(transcript.Notice))
			rival.WaitText(transcript.Notice, `The claim on "README.md" has ended`)
			require.Contains(t, rival.Ask(rivalEdit+"\necho"), "You may edit it now")
			require.Contains(t, r.Read("README.md"), "held line\nrival line")
			require.False(t, r.Exists(".junie"), "a tab writes nothing into the project")
		})
	}
}

func TestTeamLeavesALoneTabAlone(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	// The user's own hooks and the project's MCP entry then run inside the tab too.
	r.Run("team", "init", "--user")
	tab := r.NewTab("junie", "--level", "full")
	script := `mcp reins/claim {"paths":["."],"reason":"all of it"}` + "\nwrite a.txt one\nedit a.txt one => two\nrun echo three >> a.txt\necho"
	for range 2 {
		require.Equal(t, script, tab.Ask(script), "no briefing")
		require.Equal(t, "twothree\n", r.Read("a.txt"))
	}
	shown := tab.Show()
	require.Empty(t, shown.Of(transcript.Notice))
	require.Empty(t, shown.Of(transcript.Tool, transcript.Failed))
	for _, call := range r.JunieLog("hook") {
		require.Empty(t, call.Get("stdout").Str+call.Get("stderr").Str)
	}
	team := teamOf(r)
	require.Len(t, team.Members, 1)
	require.False(t, team.Members[0].Unguarded)
	require.Empty(t, team.Claims, "they end with the turn")

	tab.Do("close")
	require.Empty(t, teamOf(r).Members)
}

func TestTeamReportsAnOverwriteByAJunieWithoutHooks(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("NO_ACP_HOOKS", "1")
	holder, rival := r.NewTab("junie", "--level", "full"), r.NewTab("junie", "--level", "full")
	member := holdReadme(t, r, holder)

	rival.Ask(rivalEdit)
	rival.WaitText(transcript.Notice, "Reins can report an overwrite, but not stop it")
	rival.WaitText(transcript.Notice, `is claimed by `+member)
	holder.WaitText(transcript.Notice, `changed "README.md" while this tab held the claim`)
	team := teamOf(r)
	require.True(t, team.Members[0].Unguarded && team.Members[1].Unguarded)
	require.Contains(t, team.Messages[0].Text, `changed "README.md" while `+member+" held the claim")

	r.Write("go", "")
	holder.WaitIdle()
	prompts := r.JunieFrames("session/prompt")
	require.Contains(t, prompts[len(prompts)-2].Raw, "Leave it alone now")
	require.Contains(t, prompts[len(prompts)-1].Raw, "check that your work is still there")
}

func TestTeamChecksAgainWhenAnApprovalIsGiven(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("NO_ACP_HOOKS", "1")
	slow, holder := r.NewTab("junie", "--level", "ask"), r.NewTab("junie", "--level", "full")
	slow.Send("run echo late >> README.md")
	slow.WaitItem(transcript.Approval, transcript.Pending)
	holdReadme(t, r, holder)
	slow.Answer(transcript.Approval, "allow")
	slow.WaitText(transcript.Notice, "Stopped an edit")
	slow.WaitIdle()
	require.NotContains(t, r.Read("README.md"), "late")
}

func TestTeamWarnsAcrossWorktrees(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	member := holdReadme(t, r, r.NewTab("junie", "--level", "full"))
	rival := r.NewTab("junie", "--level", "full", "--worktree")
	other := rival.Show().Tab.Dir
	require.Contains(t, rival.Ask(rivalEdit+"\necho"), member+", in another checkout")
	require.Contains(t, r.Read(other+"/README.md"), "rival line")
	rival.WaitText(transcript.Notice, `Warning: in another checkout, "README.md" is claimed by `+member)

	rival.Ask("write " + r.Path("README.md") + " from afar")
	require.Contains(t, r.Read("README.md"), "held line", "reaching into the holder's checkout is stopped")
}

func TestTeamBriefsOnlyWithNews(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full")
	member := holdReadme(t, r, r.NewTab("junie", "--level", "full"))
	r.Run("team", "send", "Tests first, please.")
	tab.Ask("/stats") // a command takes no briefing, and must not use one up
	briefing := tab.Ask("echo")
	require.Contains(t, briefing, member+` holds "README.md"`)
	require.Contains(t, briefing, "Your own user writes to all: Tests first, please.")
	require.Equal(t, "echo", tab.Ask("echo"))
}

func TestTeamTokenOfATabReachesOnlyItsTools(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full")
	tab.Ask("run printenv REINS_TEAM_TOKEN > token")
	token := strings.TrimSpace(r.Read("token"))
	require.Equal(t, []string{"POST /api/team/hook", "POST /api/team/tools/{tool}"}, routesOpenTo(t, r, token))

	tab.Do("close")
	harness.Until(t, "the token has ended", func() bool {
		return statusFor(t, r, token, http.MethodPost, "/api/team/tools/status") == http.StatusUnauthorized
	})
}
