package e2e

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

func TestATabIsRenamedClosedAndReopenedOnItsSession(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	before := tab.Info()
	tab.Do("set", "--title", "My name for it")
	require.True(t, harness.JSON[api.Tab](r, "tab", "close", tab.ID).Closed)
	require.False(t, harness.Alive(before.PID))
	require.Empty(t, harness.JSON[[]api.Tab](r, "tab", "list"))
	require.Len(t, harness.JSON[[]api.Tab](r, "tab", "list", "--closed"), 1)
	require.Contains(t, tab.AskFails("hello"), "reopen it")
	r.Restart()
	tab.Do("reopen")
	require.Equal(t, before.Session, tab.Info().Session)
	require.Equal(t, "My name for it", tab.Show().Tab.Title)
}

func TestAnIdleAgentStopsAndResumesUnnoticedUnlessItHasBackgroundCommands(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Run("config", "set", "agentIdleTimeout", "100ms")
	busy, idle := r.NewTab("junie", "--level", "full"), r.NewTab("junie", "--level", "auto")
	busy.Ask("run true\nspawn background.pid\ninfo")
	busyPID := gjson.Get(busy.Show().Texts(transcript.Reply)[0], "pid").Int()
	before := idle.Info()
	harness.Until(t, "the idle agent has stopped", func() bool { return !harness.Alive(before.PID) })
	after := idle.Info()
	require.Equal(t, before.Session, after.Session)
	require.Equal(t, "brave-auto", after.Brave, "settings are confirmed again in the new process")
	require.Len(t, idle.Show().Items, 4)
	require.EqualValues(t, busyPID, busy.Info().PID)
}

func TestQueuedMessagesCanBeEditedAndRemoved(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Send("wait-for go\nsay first")
	tab.Send("say dropped", "--queue", "--id", "a/1")
	tab.Send("say draft", "--queue", "--id", "100%")
	change := func(method, id string, body any) error {
		return r.API().Do(t.Context(), method, api.TabPath(tab.ID, "messages", id), body)
	}
	require.NoError(t, change(http.MethodDelete, "a/1", nil))
	require.NoError(t, change(http.MethodPatch, "100%", api.Edit{Text: "say edited"}))
	tab.Send("say dropped", "--id", "a/1")
	r.Write("go", "")
	require.Equal(t, []string{"first", "edited"}, tab.WaitIdle().Texts(transcript.Reply))
	require.ErrorContains(t, change(http.MethodPatch, "100%", api.Edit{Text: "too late"}), "no longer queued")
}

func TestALaterTabTakesItsFoldersLastChoices(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.NewTab("junie", "--plan").Do("set", "--level", "full")
	later := r.Tab(r.Run("tab", "new")).Show().Tab
	require.Equal(t, "junie", later.Agent)
	require.Equal(t, agents.Settings{Level: agents.Full}, later.Settings)
	require.Equal(t, agents.Ask, r.NewTab("junie", "--dir", r.Home).Show().Tab.Level)
}

func TestATabChangesAgentWithItsTranscript(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	require.Contains(t, r.Fail("agents", "add", "junie", "--", "true"), "one of Reins's own")
	require.Contains(t, r.Fail("agents", "add", "mine", "--", "no-such-program"), "cannot find the program")
	r.Run("agents", "add", "mine", "--", r.Env["JUNIE_BIN"], "--acp=true")
	tab := r.NewTab("junie")
	tab.Ask("say PINEAPPLE")
	r.Restart()
	tab.Do("set", "--agent", "mine")
	require.Contains(t, tab.Ask("echo"), "Assistant: PINEAPPLE")
	require.Equal(t, "say PINEAPPLE", tab.Show().Tab.Title)
}

func TestWatchPrintsEachChangeAsALineOfJSON(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Ask("say in the past")
	watch := r.Command(r.Binary, "tab", "watch", tab.ID, "--json")
	output, err := watch.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, watch.Start())
	defer func() { _ = watch.Process.Kill(); _ = watch.Wait() }()
	lines := bufio.NewScanner(output)
	require.True(t, lines.Scan())
	require.Equal(t, "idle", gjson.Get(lines.Text(), "tab.state").Str)

	tab.Send("stream 30 100\nwait-for go")
	var streamed string
	for !strings.Contains(streamed, "w30") {
		require.True(t, lines.Scan())
		require.NotContains(t, lines.Text(), `"text":"in the past`)
		if line := gjson.Parse(lines.Text()); line.Get("item.kind").Str == "reply" && line.Get("item.status").Str == "running" {
			streamed = line.Get("item.text").Str
		} else {
			streamed += line.Get("append.text").Str
		}
	}
	r.Write("go", "")
	for gjson.Get(lines.Text(), "tab.state").Str != "idle" {
		require.True(t, lines.Scan())
	}
	require.Len(t, strings.Fields(streamed), 30)
	require.Equal(t, strings.TrimSpace(streamed), tab.Show().Texts(transcript.Reply)[1])
}

func TestAnApprovalInTheTerminalHidesNothing(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie")
	tab.Send("run rm a\u200bb\u00a0c\u3164d\U000e0041 桌面")
	tab.WaitItem(transcript.Approval, transcript.Pending)
	require.Contains(t, tab.Do("show"), `pending]`+"\n"+`$ rm a\u200bb\u00a0c\u3164d\ue0041 桌面`)
}

func TestCommandLineManners(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	for _, misuse := range [][]string{{"bogus"}, {"tab"}, {"tab", "bogus"}, {"tab", "show"}, {"tab", "new", "--level", "max"}, {"serve", "--port", "x"}} {
		result := r.Pipe("", misuse...)
		require.Equal(t, 2, result.Code, misuse)
		require.Empty(t, result.Stdout, misuse)
		require.Contains(t, result.Stderr, "--help", misuse)
	}
	piped := r.Pipe("\uFEFFsay \x1b]0;title\x07 and \u202egnp.exe\r\n", "tab", "send", tab.ID, "-", "--wait")
	require.Equal(t, `\u001b]0;title\u0007 and \u202egnp.exe`+"\n", piped.Stdout, "an agent's words cannot steer the terminal")
	require.Contains(t, r.Run("__complete", "tab", "show", ""), tab.ID)

	r.Run("config", "set", "agentArgs.junie", `--system-prompt "two words"`)
	require.Equal(t, "two words", r.NewTab("junie").Info().SystemPrompt)
	require.Contains(t, r.Fail("config", "set", "agentArgs.junie", `"open`), "agentArgs.junie cannot be")
	require.Contains(t, r.Fail("config", "get", "nonesuch"), "reins config list")
}

func TestRenamingAnOlderTabLeavesItsFoldersLevel(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	older := r.NewTab("junie", "--level", "full")
	r.NewTab("junie", "--level", "ask")
	older.Do("set", "--title", "Old work")
	require.EqualValues(t, "ask", r.NewTab("junie").Show().Tab.Level)
}

func TestAToolPrintsEveryFieldThatScriptsRead(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie", "--level", "full")
	tab.Ask("run true\nsay ok")
	tool := gjson.Get(tab.Do("show", "--json"), `items.#(kind=="tool")`)
	require.JSONEq(t, `["true", "", "", []]`, tool.Get("[title,text,output,diffs]").Raw)
}
