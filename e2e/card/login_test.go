package card_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
	"reins/internal/transcript"
)

func startLogin(t *testing.T, r *harness.Reins, id string, state api.LoginState) api.LoginFlow {
	require.NoError(t, r.API().Do(t.Context(), http.MethodPost, "/api/agents/"+id+"/login", nil))
	return awaitFlow(t, r, id, state)
}

func awaitFlow(t *testing.T, r *harness.Reins, id string, state api.LoginState) api.LoginFlow {
	var flow *api.LoginFlow
	harness.Until(t, "the login is at "+string(state), func() bool {
		flow = agentStatus(t, r, id).Login.Flow
		return flow != nil && flow.State == state
	})
	return *flow
}

// endOf is the address that a browser would end on.
func endOf(t *testing.T, link string) string {
	parsed, err := url.Parse(link)
	require.NoError(t, err)
	return parsed.Query().Get("redirect_uri") + "/?code=approved&state=" + parsed.Query().Get("state")
}

func TestJunieLogsInWhereverItsLinkAppears(t *testing.T) {
	t.Parallel()
	for _, place := range []string{"log", "stderr", "wrapped", "stdout", "browser"} {
		t.Run(place, func(t *testing.T) {
			r := harness.Start(t).Switch("LOGGED_OUT", "1").Switch("LINK", place)
			if place == "stderr" {
				r.Switch("CALLBACK_IPV6", "1")
			}
			tab := r.NewTab("junie")
			tab.AskFails("say Hello.")
			require.Equal(t, transcript.LogIn, tab.WaitItem(transcript.Error, transcript.Failed).Remedy)
			require.Equal(t, "not logged in", listed(r, "junie").Login.Text)

			var fetched atomic.Bool
			elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Store(true) }))
			defer elsewhere.Close()
			link := startLogin(t, r, "junie", api.LoginLink).Link
			address := endOf(t, link)
			_, query, _ := strings.Cut(address, "?")
			result := r.Pipe(elsewhere.URL+"/?"+query+"\n"+address+"x\n  "+strings.TrimPrefix(address, "http://")+" \n", "login", "junie")

			require.Zero(t, result.Code, result.Stderr)
			require.Contains(t, result.Stdout, link+"\n")
			require.Equal(t, 2, strings.Count(result.Stderr, "not the address this login led to"))
			require.False(t, fetched.Load())
			require.Equal(t, "logged in, stand-in@example.com", agentStatus(t, r, "junie").Login.Text)
			require.Equal(t, "Hello.", tab.Ask("say Hello."))
			require.Equal(t, "Junie: not logged in", r.Run("logout", "junie"))
		})
	}
}

func TestTheWorkstationsOwnBrowserFinishesTheLogin(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("LOGGED_OUT", "1")
	login := r.Command(r.Binary, "login", "junie")
	stdout, err := login.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, login.Start())
	lines := bufio.NewScanner(stdout)
	for !strings.HasPrefix(lines.Text(), "https://") {
		require.True(t, lines.Scan(), "it prints the link")
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, endOf(t, lines.Text()), nil)
	require.NoError(t, err)
	response, err := new(http.Transport).RoundTrip(request) // follows no redirect
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.NoError(t, login.Wait())
	require.True(t, agentStatus(t, r, "junie").LoggedIn)
}

func TestALoginThatRunsOutCanStartAgain(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("LOGGED_OUT", "1").Switch("LOGIN_TIMEOUT", "1ms")
	require.Contains(t, startLogin(t, r, "junie", api.LoginFailed).Text, "timed out")
	r.Switch("LOGIN_TIMEOUT", "5m")
	first := startLogin(t, r, "junie", api.LoginLink)
	require.Contains(t, r.Pipe("nonsense\n", "login", "junie").Stderr, "nothing that was pasted was accepted")
	require.Equal(t, first, startLogin(t, r, "junie", api.LoginLink), "a second screen joins the same login")

	require.NoError(t, r.API().Do(t.Context(), http.MethodDelete, "/api/agents/junie/login", nil))
	require.Nil(t, agentStatus(t, r, "junie").Login.Flow)
	for _, start := range r.JunieLog("argv") {
		require.False(t, harness.Alive(int(start.Get("pid").Int())))
	}
}

func TestWithNoLinkJunieOpensInATerminal(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("LOGGED_OUT", "1").Switch("LINK", "never")
	// The stand-in has no terminal interface, so this plays it.
	script(t, r.Bin+"/junie", fmt.Sprintf(`[ $# = 0 ] || exec %s "$@"
		[ -t 0 ] && read -p 'Account? ' answer && [ "$answer" = me ] && printf 0 >$JUNIE_HOME/standin/LOGGED_OUT`, r.Env["JUNIE_BIN"]))
	delete(r.Env, "JUNIE_BIN")
	r.Serve().Run("config", "set", "loginLinkTimeout", "1s")
	result := r.Pipe("me\n", "login", "junie")
	require.Zero(t, result.Code, result.Stderr)
	require.Contains(t, result.Stdout, "Account? ")
	require.Contains(t, result.Stdout, "Junie: logged in")
}

func TestANewLoginForgetsTheMissingSubscription(t *testing.T) {
	t.Parallel()
	for _, link := range []string{"stderr", "never"} {
		t.Run(link, func(t *testing.T) {
			t.Parallel()
			r := harness.New(t).Switch("NO_SUBSCRIPTION", "failure").Switch("LINK", link)
			script(t, r.Bin+"/junie", fmt.Sprintf(`[ $# = 0 ] || exec %s "$@"; read answer`, r.Env["JUNIE_BIN"]))
			delete(r.Env, "JUNIE_BIN")
			r.Serve().NewTab("junie").AskFails("hello")
			require.Equal(t, agents.OneShot, r.NewTab("junie").Show().Tab.Run)

			r.Switch("NO_SUBSCRIPTION", "")
			typed := "me"
			if link == "never" {
				r.Run("config", "set", "loginLinkTimeout", "1s")
			} else {
				typed = endOf(t, startLogin(t, r, "junie", api.LoginLink).Link)
			}
			result := r.Pipe(typed+"\n", "login", "junie")
			require.Zero(t, result.Code, result.Stderr)
			require.Equal(t, agents.ACP, r.NewTab("junie").Show().Tab.Run)
		})
	}
}

func TestAnAccountThatSettlesLateOrHasNoSubscription(t *testing.T) {
	t.Parallel()
	late := harness.Start(t).Switch("ACCOUNT_DELAY", "1s").Switch("MODELS_DELAY", "2s")
	junie := listed(late, "junie")
	require.Equal(t, "logged in, stand-in@example.com", junie.Login.Text)
	require.Regexp(t, `^\d{4}\.\d+$`, junie.Version)
	starts := len(late.JunieLog("argv"))
	late.Restart()
	require.Equal(t, junie, listed(late, "junie"))
	require.Len(t, late.JunieLog("argv"), starts, "what is known is not asked again")

	require.Equal(t, "logged in, free model only", listed(harness.Start(t).Switch("NO_SUBSCRIPTION", "failure"), "junie").Login.Text)
}

// The makers' login servers have no stand-in, so scripts play the login commands, in the real programs' words.
func TestDeviceCodeAndPastedCodeLogins(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("LOGGED_OUT", "1")
	const afterwards = "printf 0 >$JUNIE_HOME/standin/LOGGED_OUT; exit; fi; exec $JUNIE_BIN --acp=true"
	script(t, r.Bin+"/copilot", `if [ "$*" = "login --device-code" ]; then
		echo "To authenticate, visit https://github.com/login/device and enter code AB12-CD34"
		until [ -f $HOME/approved ]; do sleep 0.05; done; `+afterwards)
	script(t, r.Bin+"/claude-agent-acp", `if [ "$1" = --cli ]; then
		echo https://claude.ai/oauth/authorize?x; printf 'Paste code here if prompted > '; read code
		[ "$code" = right#code ] || { echo "Couldn't log in: invalid code"; exit 1; }; `+afterwards)
	r.Serve()

	require.Contains(t, r.Pipe("wrong\n", "login", "claude").Stderr, "Couldn't log in: invalid code")
	require.Contains(t, r.Pipe(" right#code\n", "login", "claude").Stdout, "Claude: logged in")

	flow := startLogin(t, r.Switch("LOGGED_OUT", "1"), "copilot", api.LoginLink)
	require.Equal(t, []string{"https://github.com/login/device", "AB12-CD34"}, []string{flow.Link, flow.Code})
	r.Write(r.Home+"/approved", "")
	harness.Until(t, "Copilot is logged in", func() bool { return agentStatus(t, r, "copilot").LoggedIn })
}

func TestTheRealGeminiOffersItsLoginInATerminal(t *testing.T) {
	t.Parallel()
	r := harness.New(t, "gemini")
	delete(r.Env, "GEMINI_API_KEY")
	delete(r.Env, "GEMINI_CLI_TRUST_WORKSPACE")
	settings := r.Home + "/.gemini/settings.json"
	r.Write(settings, strings.Replace(r.Read(settings), `"selectedType": "gemini-api-key"`, "", 1))
	flow := startLogin(t, r.Serve(), "gemini", api.LoginTerminal)
	ctx, cancel := context.WithTimeout(t.Context(), 2*world.Patience)
	defer cancel()
	var screen []byte
	for output, err := range api.Stream[api.TerminalOutput](ctx, r.API(), "/api/terminals/"+flow.Terminal+"/output", api.TerminalCursor{}) {
		require.NoError(t, err, string(screen))
		if screen = append(screen, output.Data...); strings.Contains(string(screen), "with Google") {
			break
		}
	}
}
