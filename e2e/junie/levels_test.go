package junie_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/internal/transcript"
)

func TestAskEditsFreelyAndGoesOnAfterADeny(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	require.Equal(t, agents.Ask, tab.Show().Tab.Level)
	tab.Send("write a.txt hello\nrun touch denied\nrun touch allowed\nsay Done")
	require.Equal(t, "touch denied", tab.Answer(transcript.Approval, "deny").Command)
	require.Equal(t, "touch allowed", tab.Answer(transcript.Approval, "allow").Command)
	shown := tab.WaitIdle()
	require.Equal(t, []string{"Done"}, shown.Texts(transcript.Reply))
	require.Equal(t, "Command line", shown.Of(transcript.Approval, transcript.Denied)[0].AnsweredBy)
	require.Equal(t, "a.txt", shown.Of(transcript.Tool)[0].Diffs[0].Path)
	require.True(t, r.Exists("allowed"))
	require.False(t, r.Exists("denied"))
}

func TestAlwaysAllowSaysWhatItSaves(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("STRING_IDS", "1")
	tab := r.NewTab("junie")
	tab.Send("run touch one")
	card := tab.Answer(transcript.Approval, "always")
	require.Contains(t, card.Always, `"touch *"`)
	require.Contains(t, card.Always, "allowlist.json")
	tab.WaitIdle()
	tab.Ask("run touch two\nsay ok")
	require.True(t, r.Exists("two"))
}

func TestAutoRunsWhatJunieJudgesSafe(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "auto")
	tab.Send("run ls\nrun touch x")
	require.Equal(t, "touch x", tab.Answer(transcript.Approval, "deny").Command)
	require.Contains(t, tab.WaitIdle().Of(transcript.Tool)[0].Output, "README.md")
}

func TestFullShowsNoCardAndSavesNoRule(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full")
	tab.Ask("run touch x\nwrite .env A=1\nsay ok")
	require.True(t, r.Exists("x"))
	require.Empty(t, tab.Show().Of(transcript.Approval))
	require.Equal(t, "off", tab.Info().Brave)
	require.False(t, r.Exists(r.JunieHome+"/allowlist.json"))
}

func TestStepLimitReachesTheUserEvenAtFull(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie", "--level", "full")
	tab.Send("step-limit\nsay past it")
	require.Contains(t, tab.Answer(transcript.Approval, "allow").Title, "step limit")
	tab.WaitText(transcript.Reply, "past it")
}

func TestNoTabWidensAnotherSession(t *testing.T) {
	t.Parallel()
	for _, build := range []string{"BARE_REPLIES", "OLD_BUILD", "NOISY"} {
		t.Run(build, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t).Switch(build, "1")
			r.Write(settingsFile(r), `{"braveMode":"on","selectedTheme":"dark"}`)
			ask, auto := r.NewTab("junie"), r.NewTab("junie", "--level", "auto")
			require.Equal(t, "off", ask.Info().Brave, "a session that starts at on is set before its first prompt")
			require.NotEqual(t, "on", auto.Info().Brave)
			require.Equal(t, "off", savedBrave(r), "a Junie started in a terminal now would start from this")
			require.Equal(t, "off", ask.Info().Brave)
			auto.Do("close")
			require.Equal(t, "off", savedBrave(r), "one Junie of ours still runs")
			ask.Do("close")
			require.JSONEq(t, `{"braveMode":"on","selectedTheme":"dark"}`, r.Read(settingsFile(r)))
		})
	}
}

func TestTheUsersBraveModeReturnsAfterACrash(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Write(settingsFile(r), `{"braveMode":"brave-auto"}`)
	r.NewTab("junie").Info()
	r.Kill()
	require.Equal(t, "off", savedBrave(r))
	r.Restart()
	require.Equal(t, "brave-auto", savedBrave(r))
}

func TestABraveModeThatTheUserChangesMeanwhileIsKept(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	r.Write(settingsFile(r), `{"braveMode":"on"}`)
	r.NewTab("junie").Info()
	r.Write(settingsFile(r), `{"braveMode":"brave-auto"}`)
	r.NewTab("junie").Info()
	r.Quit()
	require.Equal(t, "brave-auto", savedBrave(r))
}

func TestNoMessageGoesToALevelThatIsNotConfirmed(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("STUCK_BRAVE", "1")
	r.Write(settingsFile(r), `{"braveMode":"on"}`)
	require.Contains(t, r.NewTab("junie").AskFails("run touch x"), "did not confirm")
	require.Empty(t, prompts(r))
}

func TestAWiderModeStopsTheTurn(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	require.Contains(t, tab.AskFails("drift on\nhang"), "wider than this tab's level")
	require.Equal(t, "off", tab.Info().Brave)
}

func TestALevelChangeHoldsInTheMiddleOfATurn(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "auto")
	tab.Send("think ready\nwait-for go\nrun ls\nrun touch x")
	tab.WaitText(transcript.Thought, "ready")
	tab.Do("set", "--level", "ask")
	harness.Until(t, "Junie is back at off", func() bool {
		frames := r.JunieFrames("session/set_config_option")
		return frames[len(frames)-1].Get("params.value").Str == "off"
	})
	r.Write("go", "")
	require.Equal(t, "ls", tab.WaitItem(transcript.Approval, transcript.Pending).Command)
	tab.Do("set", "--level", "full")
	require.Len(t, tab.WaitIdle().Of(transcript.Approval), 1)
	require.True(t, r.Exists("x"))
}

func TestPlanAsksEvenAtFullAndBuildTurnsItOff(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full", "--plan")
	tab.Send("run ls\nplan Add a file | Write it | Check it\nrun touch built\nwait-for go")
	require.Equal(t, "ls", tab.Answer(transcript.Approval, "allow").Command)
	plan := tab.Answer(transcript.Plan, "allow")
	require.Contains(t, plan.Text, "- Write it")
	require.Contains(t, plan.Note, ".junie/plans/add-a-file.md")
	harness.Until(t, "the build runs unasked", func() bool { return r.Exists("built") })
	require.Equal(t, []agents.Step{{Text: "Write it", Status: transcript.Running}, {Text: "Check it", Status: transcript.Pending}}, detail(t, r, tab).Steps)
	r.Write("go", "")
	shown := tab.WaitIdle()
	require.False(t, shown.Tab.Plan)
	require.Empty(t, shown.Of(transcript.Error))
}

func TestRevisingAPlanSendsTheWordsAndStaysInPlan(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--plan")
	tab.Send("plan Add a file | Write it\nwrite built x")
	tab.Answer(transcript.Plan, "make it shorter")
	shown := tab.WaitText(transcript.Reply, "heard: make it shorter")
	require.True(t, shown.Tab.Plan)
	require.Len(t, shown.Of(transcript.Plan, transcript.Denied), 1)
	require.False(t, r.Exists("built"))
}

func TestPlanIsRefusedWhereJunieHasNone(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("OLD_BUILD", "1")
	require.Contains(t, r.NewTab("junie", "--plan").AskFails("write a.txt x"), "Turn Plan off")
	require.Empty(t, prompts(r))
}

// An agent can go on by itself between turns, as when a background command ends.
func TestANarrowerLevelReachesAnIdleAgentAtOnce(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "auto")
	before := tab.Info()
	tab.Do("set", "--level", "ask")
	harness.Until(t, "Junie is back at off", func() bool {
		frames := r.JunieFrames("session/set_config_option")
		return frames[len(frames)-1].Get("params.value").Str == "off"
	})
	require.Equal(t, before.PID, tab.Info().PID)
}

func TestAnIdleAgentThatWillNotNarrowIsEnded(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "auto")
	pid := tab.Info().PID
	r.Switch("STUCK_BRAVE", "1")
	tab.Do("set", "--level", "ask")
	harness.Until(t, "Junie has ended", func() bool { return !harness.Alive(pid) })
}
