package junie_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/internal/transcript"
)

func TestModelsAreGroupedEvenWhenTheyComeLate(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("MODELS_DELAY", "300ms")
	tab := r.NewTab("junie", "--model", "gpt-5.5", "--effort", "xhigh")
	info := tab.Info()
	require.Equal(t, "v1:12:jetbrains-ai:gpt-5.5", info.Model)
	require.Equal(t, "xhigh", info.Effort)
	groups := map[string][]string{}
	for _, model := range detail(t, r, tab).Offer.Models {
		groups[model.Group] = append(groups[model.Group], model.Name)
	}
	require.Equal(t, map[string][]string{
		"Mixes": {"Normal", "Hard", "Frontier"}, "JetBrains AI": {"Gemini 3.7 Flash", "GPT-5.5"},
		"Anthropic": {"Claude Haiku 5.5 [Anthropic]"}, "Ollama": {"qwen3"},
	}, groups)
}

func TestAModelOrEffortChangeRestartsOnTheSameSession(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--model", "gpt-5.5")
	first := tab.Info()
	tab.Do("set", "--effort", "high")
	second := tab.Info()
	tab.Do("set", "--model", "Hard")
	third := tab.Info()
	require.Equal(t, "high", second.Effort)
	require.Equal(t, "mix.hard", third.Model)
	require.Equal(t, []string{first.Session, first.Session}, []string{second.Session, third.Session})
	require.NotEqual(t, first.PID, second.PID)
	require.NotEqual(t, second.PID, third.PID)
	require.Equal(t, "mix.hard", r.NewTab("junie").Show().Tab.Model, "a later tab takes the folder's last model")
}

func TestAChoiceThatIsNotOfferedIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	const refusal = "model gemini-3.7-flash does not support effort xhigh; supported: low, medium, high"
	require.Contains(t, r.Fail("tab", "new", "--agent", "junie", "--model", "gemini-3.7-flash", "--effort", "xhigh"), refusal)
	require.Equal(t, "[]", r.Run("tab", "list", "--json"))
	tab := r.NewTab("junie", "--model", "gpt-5.5")
	require.Contains(t, r.Fail("tab", "set", tab.ID, "--level", "full", "--model", "gemini-3.7-flash", "--effort", "xhigh"), refusal)
	require.Contains(t, r.Fail("tab", "set", tab.ID, "--model", "nonesuch"), "model nonesuch is not offered; choose one of: mix.normal")
	require.Equal(t, "v1:12:jetbrains-ai:gpt-5.5", tab.Info().Model)
	require.Equal(t, agents.Ask, tab.Show().Tab.Level)
}

func TestNarrationIsThinkingAndTheAnswerIsTheReply(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie", "--level", "full")
	require.Equal(t, "The answer", tab.Ask("think Looking\nthink Found it\nrun sh -c 'echo out; exit 3'\nsay The answer"))
	shown := tab.Show()
	require.Equal(t, []string{"Looking", "Found it"}, shown.Texts(transcript.Thought))
	tool := shown.Of(transcript.Tool, transcript.Failed)[0]
	require.Contains(t, tool.Output, "out")
	require.Equal(t, 3, *tool.ExitCode)
}

func TestAFailureReportedAsCancelledIsAnErrorWithItsReason(t *testing.T) {
	t.Parallel()
	for _, oldBuild := range []string{"0", "1"} {
		tab := harness.Start(t).Switch("OLD_BUILD", oldBuild).NewTab("junie")
		require.Contains(t, tab.AskFails("fail The provider answered 503"), "The provider answered 503")
		require.Equal(t, transcript.Retry, lastError(tab).Remedy)
	}
}

func TestStopIsNoError(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie")
	tab.Send("run touch x")
	tab.WaitItem(transcript.Approval, transcript.Pending)
	tab.Do("stop")
	shown := tab.WaitIdle()
	require.Empty(t, shown.Of(transcript.Error))
	require.Len(t, shown.Of(transcript.User, transcript.Interrupted), 1)
	require.Len(t, shown.Of(transcript.Approval, transcript.Interrupted), 1)
}

func TestSteeringJoinsTheRunningTurn(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Send("wait-steer")
	require.Equal(t, "joined", tab.Ask("say joined"))
	require.Len(t, prompts(r), 1)
	require.Len(t, r.JunieFrames("_session/steering"), 1)
}

func TestSteeringJoinsATurnThatEndsAtThatMoment(t *testing.T) {
	t.Parallel()
	for _, onWire := range []string{"0", "1"} {
		r := harness.Start(t).Switch("STEER_ENDS_ON_WIRE", onWire)
		tab := r.NewTab("junie")
		tab.Send("end-on-steer ready")
		tab.WaitText(transcript.Thought, "ready")
		tab.Send("think late\nwait-for go\nsay finished")
		tab.Send("say next", "--queue")
		require.Len(t, tab.WaitText(transcript.Thought, "late").Of(transcript.User, transcript.Running), 2)
		r.Write("go", "")
		shown := tab.WaitIdle()
		require.Equal(t, []string{"finished", "next"}, shown.Texts(transcript.Reply, transcript.Done))
		require.Empty(t, shown.Of(transcript.Error))
	}
}

func TestACommandThatSteeringRerunsIsOneCard(t *testing.T) {
	t.Parallel()
	for _, staysOpen := range []string{"0", "1"} {
		r := harness.Start(t).Switch("DROPPED_STAYS_OPEN", staysOpen)
		tab := r.NewTab("junie", "--level", "full")
		tab.Send("run touch started; until test -e go; do sleep 0.02; done; echo through")
		harness.Until(t, "the command runs", func() bool { return r.Exists("started") })
		tab.Send("think steered")
		tab.WaitText(transcript.Thought, "steered")
		r.Write("go", "")
		tools := tab.WaitIdle().Of(transcript.Tool)
		require.Len(t, tools, 1)
		require.Equal(t, transcript.Done, tools[0].Status)
		require.Contains(t, tools[0].Output, "through")
	}
}

func TestAMessageWaitsWhereJunieCannotBeSteered(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("OLD_BUILD", "1")
	tab := r.NewTab("junie")
	tab.Send("wait-for go\nsay first")
	tab.Send("say second")
	tab.WaitItem(transcript.User, transcript.Pending)
	r.Write("go", "")
	require.Equal(t, []string{"first", "second"}, tab.WaitIdle().Texts(transcript.Reply))
}

func TestImagesAreJudgedByContent(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	r.Write("shot.jpg", picture.String())
	r.Write("photo.png", "\x00\x00\x00\x18ftypheic")
	tab := r.NewTab("junie")
	require.Equal(t, []string{fmt.Sprint("image/png ", picture.Len())}, tab.Info("--attach", "shot.jpg").Images)
	require.Contains(t, tab.AskFails("look", "--attach", "photo.png"), "convert it first")
	require.Len(t, prompts(r), 1)
}

func TestCompactShowsWhenItHappens(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Ask("say one")
	tab.Ask("/compact")
	require.Equal(t, []string{"Context will be compressed before the next task"}, tab.Show().Texts(transcript.Notice))
	tab.Ask("say two")
	require.Equal(t, []string{"Context compacted"}, tab.Show().Texts(transcript.Notice)[1:])
	require.Equal(t, []string{"say one", "/compress", "say two"}, prompts(r))
}

func TestAutoCompactFiresAtItsMark(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Ask("context 200000")
	require.EqualValues(t, 270000, detail(t, r, tab).AutoCompact)
	tab.Ask("say under the default")
	require.Contains(t, tab.Ask("/autocompact 200k"), "200000")
	require.Equal(t, "over", tab.Ask("say over"))
	tab.Ask("/autocompact off")
	tab.Ask("context 900000")
	tab.Ask("say never")
	require.Equal(t, []string{"context 200000", "say under the default", "/compress", "say over", "context 900000", "say never"}, prompts(r))
	require.Contains(t, tab.AskFails("/autocompact lots"), "such as 200k")
}

func TestQuestionsAreCardsEvenAtFull(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full")
	tab.Send("ask Which colour? | Red | Blue")
	question := tab.WaitItem(transcript.Question, transcript.Pending)
	require.Contains(t, r.Fail("tab", "answer", tab.ID, question.ID, "green"), "choose from: Red, Blue")
	tab.Do("answer", question.ID, "blue")
	require.Equal(t, []string{"You answered: Blue"}, tab.WaitIdle().Texts(transcript.Reply))
	require.Contains(t, r.Fail("tab", "answer", tab.ID, question.ID, "red"), "already answered")
}

func TestAQuestionForANumberTakesOnlyOneThatFits(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Send("ask-number How many?")
	question := tab.WaitItem(transcript.Question, transcript.Pending)
	for answer, why := range map[string]string{"three": "plain digits", "1,5": "plain digits", "1.5": "whole number", "0": "least is 1", "11": "most is 10"} {
		require.Contains(t, r.Fail("tab", "answer", tab.ID, question.ID, answer), why)
	}
	tab.Do("answer", question.ID, " 3 ")
	require.Equal(t, []string{"You answered: 3"}, tab.WaitIdle().Texts(transcript.Reply))
}

func TestASideQuestionCannotEditAndLeavesTheContextAlone(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full")
	tab.Ask("say PINEAPPLE")
	require.Contains(t, tab.Ask("/btw write a.txt x\nrun touch b.txt\nrecall"), "PINEAPPLE")
	require.False(t, r.Exists("a.txt"))
	require.False(t, r.Exists("b.txt"))
	require.NotContains(t, tab.Ask("recall"), "a.txt")
}

func TestForkGoesItsOwnWay(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Ask("say SHARED")
	fork := r.Tab(tab.Do("fork"))
	tab.Ask("say PARENT")
	require.Equal(t, []string{"SHARED"}, fork.Show().Texts(transcript.Reply))
	remembered := fork.Ask("recall")
	require.Contains(t, remembered, "SHARED")
	require.NotContains(t, remembered, "PARENT")
}

func TestForkAndSideQuestionsAreOfferedOnlyIfJunieHasThem(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("NO_FORK", "1")
	tab := r.NewTab("junie")
	tab.Ask("hello")
	require.Contains(t, r.Fail("tab", "fork", tab.ID), "cannot fork")
	require.Contains(t, tab.AskFails("/btw why"), "cannot fork")
	var names []string
	for _, command := range detail(t, r, tab).Offer.Commands {
		names = append(names, command.Name)
	}
	require.Equal(t, []string{"compact", "autocompact", "stats", "review", "mcp"}, names)
}

func TestMCPListsTheServersOfATrustedFolder(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Write(".junie/mcp/mcp.json", `{"mcpServers":{"docs":{"command":"docs-server","args":["--stdio"]}}}`)
	require.Contains(t, r.Fail("tab", "new", "--agent", "junie"), "docs-server --stdio")
	tab := r.NewTab("junie")
	require.Contains(t, tab.Ask("/mcp"), "docs")

	r.Write(".junie/mcp/mcp.json", `{"mcpServers":{"docs":{"command":"something-else"}}}`)
	r.Restart()
	require.Contains(t, tab.AskFails("hello"), "something-else")
	failure := lastError(tab)
	require.Equal(t, transcript.Trust, failure.Remedy)
	tab.Do("set", "--trust")
	tab.Do("retry", failure.Message)
	tab.WaitText(transcript.Reply, "heard: hello")
}

func TestTheMeterHasTheCostAndTheBalance(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Ask("say one")
	tab.Ask("say two")
	post(t, r, tab, "measure")
	harness.Until(t, "the balance is known", func() bool { return len(detail(t, r, tab).Meters) == 2 })
	shown := detail(t, r, tab)
	require.Contains(t, shown.Meters, agents.Meter{Name: "Balance left", Text: "64.75 credits"})
	require.Equal(t, transcript.Usage{Input: 2400, CacheRead: 600, Output: 160, Cost: 0.025}, shown.Usage)
	require.Equal(t, []string{"one", "two"}, tab.Show().Texts(transcript.Reply))
}

func TestChildAgentsNest(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie", "--level", "full")
	require.Equal(t, "All done", tab.Ask("child scout | run echo inside | say Found it\nsay All done"))
	tools := tab.Show().Of(transcript.Tool, transcript.Done)
	require.Len(t, tools, 2)
	require.Equal(t, transcript.Delegate, tools[0].Action)
	require.Equal(t, tools[0].ID, tools[1].Parent)
}

func TestAMissingLoginOffersLogInThenRetry(t *testing.T) {
	t.Parallel()
	for _, oldBuild := range []string{"0", "1"} {
		r := harness.Start(t).Switch("OLD_BUILD", oldBuild).Switch("LOGGED_OUT", "1")
		tab := r.NewTab("junie")
		require.Contains(t, tab.AskFails("echo"), "/login")
		failure := lastError(tab)
		require.Equal(t, transcript.LogIn, failure.Remedy)
		r.Switch("LOGGED_OUT", "0")
		tab.Do("retry", failure.Message)
		require.Equal(t, []string{"echo"}, tab.WaitIdle().Texts(transcript.Reply))
	}
}
