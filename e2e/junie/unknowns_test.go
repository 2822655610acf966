package junie_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/internal/transcript"
)

// These tests take the less convenient outcome where it is not known what Junie does.

func TestATurnThatSteeringBeganEndsWithoutALog(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).Switch("NO_LOG", "1").NewTab("junie")
	tab.Send("end-on-steer ready")
	tab.WaitText(transcript.Thought, "ready")
	require.Equal(t, "finished", tab.Ask("say finished"))
}

func TestStopIsForcedOnATurnThatSteeringBegan(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie")
	tab.Send("end-on-steer ready")
	tab.WaitText(transcript.Thought, "ready")
	tab.Send("ignore-cancel\nthink deaf\nhang")
	tab.WaitText(transcript.Thought, "deaf")
	tab.Do("stop")
	tab.WaitIdle()
	require.Equal(t, "next", tab.Ask("say next"))
}

func TestOptionsThatComeLateAreAwaited(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).Switch("OPTIONS_DELAY", "700ms").NewTab("junie", "--plan")
	require.Equal(t, "plan", tab.Info().Mode)
}

func TestCompactKeepsASessionWhoseCommandsComeLate(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	session := tab.Info().Session
	r.Switch("COMMANDS_DELAY", "700ms").Restart()
	tab.Ask("/compact")
	require.Equal(t, session, tab.Info().Session)
	require.Contains(t, prompts(r), "/compress")
}

func TestAJunieThatDiesWhileItsLevelIsSetGivesItsLastWords(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("DIES_ON_BRAVE", "1")
	require.Contains(t, r.NewTab("junie").AskFails("hello"), "cannot save the settings")
}

func TestAFailureAfterADenyIsNoSilentStop(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).Switch("OLD_BUILD", "1").NewTab("junie")
	tab.Send("run touch x\nfail The provider answered 503")
	tab.Answer(transcript.Approval, "deny")
	require.Equal(t, []string{"The provider answered 503"}, tab.WaitIdle().Texts(transcript.Error))
}

func TestTheOtherWordingOfNoSubscriptionMovesATab(t *testing.T) {
	t.Parallel()
	tab := harness.Start(t).NewTab("junie", "--level", "full")
	tab.AskFails("fail No JetBrains AI subscription was found for this account.")
	require.Equal(t, agents.OneShot, tab.Show().Tab.Run)
}

func TestAFailedRunIsNoSuccessWhateverItsResultSays(t *testing.T) {
	t.Parallel()
	r := harness.New(t).Switch("LOGGED_OUT", "1").Switch("EMPTY_RESULT", "Empty")
	r.Env["JUNIE_API_KEY"] = "bad"
	r.Serve().Run("config", "set", "agentRun.junie", "oneshot")
	tab := r.NewTab("junie", "--level", "full")
	require.Contains(t, tab.AskFails("hello"), "Authorization failed")
	require.Empty(t, tab.Show().Of(transcript.Reply))
}

func TestARunThatPrintsNothingKeepsItsSessionAndIsNotRepeated(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	session := tab.Info().Session
	r.Switch("START", "quit")
	require.Contains(t, tab.AskFails("hello"), "junie exited code=0 signal=none without a result")
	r.Switch("START", "")
	require.Equal(t, session, tab.Info().Session)
}

func TestABraveModeSavedFromATerminalDoesNotReachARunningTab(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("SHARED_BRAVE", "1")
	tab := r.NewTab("junie")
	tab.Ask("hello")
	r.Write(settingsFile(r), `{"braveMode":"on"}`)
	require.Equal(t, "off", tab.Info().Brave)
	r.Quit()
	require.Equal(t, "on", savedBrave(r))
}

func TestTheLaunchersChatterHidesNoRefusal(t *testing.T) {
	t.Parallel()
	r, tab := startOneShot(t)
	r.Switch("NOISY", "1")
	tab.Do("set", "--effort", "high")
	require.Empty(t, tab.Info().Effort)
	require.Contains(t, tab.AskFails("no-reply"), "without a result")
}

func TestTheUsersBraveModeSurvivesAJunieThatSavesLate(t *testing.T) {
	t.Parallel()
	for _, level := range []string{"ask", "auto"} {
		r := harness.Start(t).Switch("SAVE_DELAY", "50ms")
		r.Run("config", "set", "agentStartTimeout", "10h") // so that a busy machine cannot make the save too late
		r.Write(settingsFile(r), `{"braveMode":"on"}`)
		r.NewTab("junie", "--level", level).Ask("say done")
		require.Equal(t, "off", savedBrave(r), level)
		r.Quit()
		require.Equal(t, "on", savedBrave(r), level)
	}
}

func TestStopDoesNotWaitForAJunieThatHangsWhileItsLevelIsSet(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("HANGS_ON_BRAVE", "brave-auto")
	r.Run("config", "set", "agentStartTimeout", "10h") // so that no timeout can do Stop's work
	r.Write(settingsFile(r), `{"braveMode":"on"}`)
	hung, behind := r.NewTab("junie", "--level", "auto"), r.NewTab("junie", "--level", "ask")
	sets := func(option string) (count int) {
		for _, frame := range r.JunieFrames("session/set_config_option") {
			if frame.Get("params.configId").Str == option {
				count++
			}
		}
		return count
	}
	hung.Send("hello")
	harness.Until(t, "Junie is asked for Auto", func() bool { return sets("brave_mode") == 2 })
	behind.Send("hello")
	harness.Until(t, "the second tab is about to wait its turn", func() bool { return sets("mode") == 2 })
	for _, tab := range []*harness.Tab{behind, hung} {
		tab.Do("stop")
		require.Len(t, tab.WaitIdle().Of(transcript.User, transcript.Interrupted), 1)
	}
	require.Empty(t, prompts(r))
	r.Switch("HANGS_ON_BRAVE", "")
	require.Equal(t, "brave-auto", hung.Info().Brave)
	r.Quit()
	require.Equal(t, "on", savedBrave(r))
}

func TestARetryDoesNotGoToAProcessThatHungOnItsSettings(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	before := tab.Info()
	r.Switch("HANGS_ON_OPTION", "mode").Run("config", "set", "agentStartTimeout", "300ms")
	tab.Do("set", "--plan")
	require.Contains(t, tab.AskFails("hello"), "no answer")
	r.Switch("HANGS_ON_OPTION", "").Run("config", "set", "agentStartTimeout", "1m")
	require.Equal(t, before.Session, tab.Info().Session)
}
