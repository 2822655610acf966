package junie_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/internal/transcript"
)

func startOneShot(t *testing.T) (*harness.Reins, *harness.Tab) {
	t.Helper()
	r := harness.Start(t)
	r.Run("config", "set", "agentRun.junie", "oneshot")
	return r, r.NewTab("junie", "--level", "full")
}

func TestARunShowsStepsThenTheReplyAndTheDiffs(t *testing.T) {
	t.Parallel()
	for _, usageKey := range []string{"errorCode", "llmUsage"} {
		r, tab := startOneShot(t)
		r.Switch("USAGE_KEY", usageKey)
		tab.Send("run echo hello\nwait-for go\nedit README.md first => 1st\nsay Done")
		require.Equal(t, "echo hello", tab.WaitItem(transcript.Tool, transcript.Done).Command)
		r.Write("go", "")
		shown := tab.WaitIdle()
		tools := shown.Of(transcript.Tool)
		require.Equal(t, "README.md", tools[len(tools)-1].Diffs[0].Path)
		require.Equal(t, []string{"Done"}, shown.Texts(transcript.Reply))
		require.Empty(t, shown.Of(transcript.Error))
		require.EqualValues(t, 262144, shown.Tab.Context.Size)
		require.Equal(t, transcript.Usage{Input: 1200, CacheRead: 300, Output: 80, Cost: 0.0125}, detail(t, r, tab).Usage)
		require.EqualValues(t, 262144*85/100, detail(t, r, tab).AutoCompact)
	}
}

func TestRunsContinueOneSessionAcrossARestartWithThePromptOnStdin(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	const hostile = `update --channel=nightly "$(touch x)"`
	require.Contains(t, tab.Ask(hostile), hostile)
	first := tab.Info()
	r.Restart()
	require.Equal(t, first.Session, tab.Info().Session)
	require.False(t, first.ACP)
	for _, start := range r.JunieLog("argv") {
		require.NotContains(t, start.Get("argv").Raw, "nightly")
	}
}

func TestOneShotRunsNeedFull(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	tab.Do("set", "--level", "ask")
	require.Contains(t, detail(t, r, tab).Warning, "must be set to Full")
	require.Contains(t, tab.AskFails("run touch x"), "must be set to Full")
	require.Equal(t, agents.Ask, tab.Show().Tab.Level)
	require.Empty(t, r.JunieLog("stdin"))
	failure := lastError(tab)
	require.Equal(t, transcript.SetFull, failure.Remedy)
	tab.Do("set", "--level", "full")
	tab.Do("retry", failure.Message)
	tab.WaitIdle()
	require.True(t, r.Exists("x"))
}

func TestWhatOneShotRunsLackIsRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	tab.Ask("hello")
	require.Contains(t, r.Fail("tab", "set", tab.ID, "--plan"), "one-shot runs have no Plan")
	require.Contains(t, r.Fail("tab", "new", "--agent", "junie", "--plan"), "one-shot runs have no Plan")
	require.Contains(t, tab.AskFails("look", "--attach", "README.md"), "One-shot runs take no attachments")
	require.Contains(t, r.Fail("tab", "fork", tab.ID), "one-shot runs have no")
	require.Contains(t, tab.AskFails("/btw why"), "one-shot runs have no")
	require.Contains(t, r.Fail("tab", "set", tab.ID, "--effort", "xhigh"), "model junie-lite does not support effort xhigh; supported: low, medium, high")
}

func TestARefusedEffortIsDroppedAndSaid(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	tab.Do("set", "--effort", "high")
	r.Switch("LITE_TAKES_EFFORT", "1")
	require.Equal(t, "high", tab.Info().Effort)
	r.Switch("LITE_TAKES_EFFORT", "0")
	require.Empty(t, tab.Info().Effort)
	tab.Info()
	require.Equal(t, []string{"Junie refused effort high on this model, so it runs without one."}, tab.Show().Texts(transcript.Notice))
}

func TestAStoppedRunIsAbandonedAndAMessageWaitsForARun(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	tab.Send("run echo started\nhang")
	tab.WaitItem(transcript.Tool, transcript.Done)
	tab.Send("say the new task")
	tab.WaitItem(transcript.User, transcript.Pending)
	tab.Do("stop")
	tab.WaitIdle()
	require.False(t, harness.Alive(int(r.JunieLog("stdin")[0].Get("pid").Int())))
	r.Restart()
	tab.Do("resume")
	require.Equal(t, []string{"the new task"}, tab.WaitIdle().Texts(transcript.Reply))
}

func TestCompactStartsANewSessionWithTheTranscript(t *testing.T) {
	t.Parallel()
	_, tab := startOneShot(t)
	before := tab.Info().Session
	tab.Ask("say PINEAPPLE")
	require.Contains(t, tab.Ask("/compact"), "Context compacted")
	require.Contains(t, tab.Ask("echo"), "Assistant: PINEAPPLE")
	require.Equal(t, "echo", tab.Ask("echo"), "the transcript is handed over once")
	require.NotEqual(t, before, tab.Info().Session)
}

func TestARunWithNoReplyFailsWhateverItsExitCode(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	require.Contains(t, tab.AskFails("no-reply"), "junie exited code=0 signal=none without a result")
	require.Contains(t, tab.AskFails("fail The provider answered 503"), "The provider answered 503")
	r.Switch("LOGGED_OUT", "1")
	require.Contains(t, tab.AskFails("hello"), "Cannot find authorization")
	require.Equal(t, transcript.LogIn, lastError(tab).Remedy)
}

func TestMovingBetweenWaysToRunHandsTheTranscriptOver(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	tab.Ask("say PINEAPPLE")
	r.Run("config", "set", "agentRun.junie", "acp")
	require.Contains(t, tab.Ask("echo"), "Assistant: PINEAPPLE")
	require.Equal(t, agents.ACP, tab.Show().Tab.Run)
	require.Contains(t, r.Fail("config", "set", "agentRun.junie", "sometimes"), "auto, acp, oneshot")
}

func TestWhatAMessageMustCarrySurvivesOneThatFails(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	afterAFailure := func() string {
		r.Switch("START", "exit")
		tab.AskFails("hello")
		r.Switch("START", "")
		return tab.Ask("echo")
	}
	tab.Ask("say PINEAPPLE")
	tab.Ask("/compact")
	require.Contains(t, afterAFailure(), "Assistant: PINEAPPLE")

	tab.Send("run echo started\nwait-for go")
	tab.WaitItem(transcript.Tool, transcript.Done)
	tab.Do("stop")
	tab.WaitIdle()
	r.Write("go", "")
	require.Contains(t, afterAFailure(), "abandoned")
}

func TestEachRunNeedsTheFolderAsItWasTrusted(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	tab.Ask("hello")
	r.Write(".junie/mcp/mcp.json", `{"mcpServers":{"docs":{"command":"pulled-in"}}}`)
	require.Contains(t, tab.AskFails("hello"), "pulled-in")
}

func TestPlanIsRefusedOnATabThatIsAboutToMoveToOneShotRuns(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	r.Run("config", "set", "agentRun.junie", "oneshot")
	require.Contains(t, r.Fail("tab", "set", tab.ID, "--plan"), "one-shot runs have no Plan")
}

func TestChangingToOneShotRunsNeverTurnsPlanOff(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Run("config", "set", "agentRun.junie", "oneshot")
	r.Run("agents", "add", "other", "--", r.Env["JUNIE_BIN"], "--acp=true")
	tab := r.NewTab("other", "--level", "full", "--plan")
	tab.Do("set", "--agent", "junie")
	require.Contains(t, tab.AskFails("write a.txt x"), "Turn Plan off")
	require.False(t, r.Exists("a.txt"))
	tab.Do("set", "--plan=false")
	tab.Ask("write a.txt x\nsay ok")
	require.True(t, r.Exists("a.txt"))
}
