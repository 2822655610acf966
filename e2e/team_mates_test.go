package e2e

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/e2e/harness"
	"reins/internal/api"
)

// statusFor calls a route with a token, and with a body that the team's routes take.
func statusFor(t *testing.T, r *harness.Reins, token, method, path string) int {
	t.Helper()
	session := api.TeamSession{Dir: r.Project}
	body := map[string]any{
		"POST /api/team/hook":         api.HookCall{Event: api.HookStart, Session: session},
		"POST /api/team/tools/status": api.TeamToolCall{Session: session},
		"POST /api/team/welcome":      api.TeamHello{Name: "again"},
		"PUT /api/team/share":         api.TeamShare{},
	}[method+" "+path]
	err := (&api.Client{HTTP: http.DefaultClient, Base: r.URL, Token: token}).Do(t.Context(), method, path, body)
	if problem, refused := errors.AsType[*api.Problem](err); refused {
		return problem.Status
	}
	require.NoError(t, err)
	return http.StatusOK
}

// routesOpenTo tries a token on every route of the API, DELETE last, and returns those that do not forbid it.
func routesOpenTo(t *testing.T, r *harness.Reins, token string) (open []string) {
	t.Helper()
	var routes []string
	for path, methods := range gjson.Get(r.Run("openapi"), "paths").ForEach {
		for method := range methods.ForEach {
			routes = append(routes, strings.ToUpper(method.Str)+" "+path.Str)
		}
	}
	require.Contains(t, routes, "GET /api/tabs")
	slices.Sort(routes)
	for _, route := range slices.Backward(routes) {
		method, path, _ := strings.Cut(regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route, "status"), " ")
		if path == "/api/pair" { // it takes a pairing's secret, and no token
			continue
		}
		if status := statusFor(t, r, token, method, path); status != http.StatusForbidden && status != http.StatusUnauthorized {
			open = append(open, route)
		}
	}
	slices.Sort(open)
	return open
}

// cloneOf starts another workstation, whose project is a clone of the first one's.
func cloneOf(t *testing.T, first *harness.Reins) *harness.Reins {
	t.Helper()
	r := harness.New(t)
	require.NoError(t, r.Command("git", "clone", first.Project, r.Home+"/clone").Run())
	r.Project = r.Home + "/clone"
	return r.Serve()
}

func awaitOnline(t *testing.T, r *harness.Reins, online bool) api.Teammate {
	t.Helper()
	harness.Until(t, "the teammate's state has changed", func() bool { return teamOf(r).Teammates[0].Online == online })
	return teamOf(r).Teammates[0]
}

func TestTeammatesCoordinate(t *testing.T) {
	t.Parallel()
	inviter := harness.Start(t)
	joiner, third := cloneOf(t, inviter), cloneOf(t, inviter)
	joiner.Run("team", "join", inviter.Run("team", "invite"), "--name", "Laptop")
	third.Run("team", "join", inviter.Run("team", "invite"), "--name", "laptop")

	hookPrompt(t, joiner, "a", "Fix the parser")
	hookEdit(t, joiner, "a", "README.md")
	require.Equal(t, "junie-1@laptop", awaitClaim(t, inviter, "README.md"))
	require.Equal(t, "junie-1@laptop", awaitClaim(t, third, "README.md"), "the inviter passes it on")
	require.Empty(t, teamOf(inviter).Members[0].Checkout)
	warning := hookEdit(t, inviter, "b", "README.md")
	require.False(t, warning.Get("decision").Exists())
	require.Contains(t, warning.Get("additionalContext").Str, `Warning: in another checkout, "README.md" is claimed by junie-1@laptop`)

	inviter.Run("team", "send", "--to", "junie-1@laptop", "Leave the README to us")
	harness.Until(t, "the message has arrived", func() bool { return len(teamOf(joiner).Messages) == 1 })
	require.Regexp(t, `\nuser@\S+ writes to you: "Leave the README to us"`, hookPrompt(t, joiner, "a", "Go on"), "a teammate is not its user")
	harness.Until(t, "the third sees both members", func() bool { return len(teamOf(third).Members) == 2 })
	third.Run("team", "send", "Hello all")
	harness.Until(t, "the third's message has gone round", func() bool { return len(teamOf(joiner).Messages) == 2 })
	require.Equal(t, "user@laptop-2", teamOf(joiner).Messages[1].From)
	require.Len(t, teamOf(third).Messages, 1, "a message for one member reaches only its machine")

	inviter.Quit()
	require.NotEmpty(t, awaitOnline(t, joiner, false).Problem)
	require.Len(t, teamOf(joiner).Members, 1)
	require.Equal(t, "block", hookEdit(t, joiner, "c", "README.md").Get("decision").Str, "local claims hold meanwhile")

	inviter.Restart()
	joiner.Restart()
	hookEdit(t, joiner, "d", "later.txt")
	awaitClaim(t, inviter, "later.txt")

	inviter.Run("team", "unlink", "laptop")
	require.Empty(t, teamOf(inviter).Claims)
	harness.Until(t, "the joiner knows that it is out", func() bool { return strings.Contains(teamOf(joiner).Teammates[0].Problem, "removed this machine") })
	third.Restart()
	third.Run("team", "unlink", awaitOnline(t, third, true).Name)
	require.Empty(t, teamOf(inviter).Teammates)
}

func TestTeamLinkWorksOnceAndOnlyAsGiven(t *testing.T) {
	t.Parallel()
	inviter := harness.Start(t)
	joiner := cloneOf(t, inviter)
	link := inviter.Run("team", "invite")
	parts := strings.Split(link[strings.Index(link, "#team=")+len("#team="):], ".")

	require.Contains(t, joiner.Fail("team", "join", link[:len(link)-9]), "not a whole link")
	require.Contains(t, joiner.Fail("team", "join", strings.Replace(link, parts[1], strings.Repeat("0", 64), 1)), "certificate is not the one")
	require.Contains(t, joiner.Fail("team", "join", strings.Replace(link, parts[2], strings.Repeat("0", 40), 1)), "run this in a clone of it")
	require.Contains(t, joiner.Fail("team", "join", link, "--dir", joiner.Bin), "first commit")
	require.Contains(t, inviter.Fail("team", "join", link), "holds that repository's team itself")
	crossing := joiner.Run("team", "invite")
	joiner.Run("team", "join", link)
	require.Contains(t, cloneOf(t, inviter).Fail("team", "join", crossing), "used", "a joiner's own invitation has ended")
	require.Contains(t, joiner.Fail("team", "join", link), "used or has expired")
	require.Contains(t, joiner.Fail("team", "invite"), "must come from there")
}

func TestTeammatesTokenReachesOneRepositorysTeam(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	private := r.Home + "/private"
	r.Write(private+"/own.txt", "")
	require.NoError(t, r.MakeProject(private))
	callHook(t, r, "UserPromptSubmit", map[string]any{"session_id": "p", "project_path": private, "prompt": "A private matter"})
	hookPrompt(t, r, "s", "A shared matter")
	secretOf := func() string { return regexp.MustCompile(`#team=(\w+)`).FindStringSubmatch(r.Run("team", "invite"))[1] }

	client := &api.Client{HTTP: http.DefaultClient, Base: r.URL, Token: secretOf()}
	require.Equal(t, http.StatusForbidden, statusFor(t, r, client.Token, http.MethodGet, "/api/team/share"), "an invitation reads nothing")
	welcome, err := api.Call[api.TeamWelcome](t.Context(), client, http.MethodPost, "/api/team/welcome", api.TeamHello{Name: "mate"})
	require.NoError(t, err)
	client.Token = welcome.Token
	share, err := api.Call[api.TeamShare](t.Context(), client, http.MethodGet, "/api/team/share", nil)
	require.NoError(t, err)
	require.Equal(t, []api.TeamMember{{ID: "junie-2@" + welcome.Inviter, Agent: "junie", Task: "A shared matter", Working: true}}, share.Members)
	require.Equal(t, []string{"DELETE /api/team/share", "GET /api/team/share", "PUT /api/team/share"}, routesOpenTo(t, r, welcome.Token))
}
