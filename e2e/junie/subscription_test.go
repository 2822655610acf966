package junie_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/internal/transcript"
)

func TestAtFullEveryFormOfNoSubscriptionMovesTheTabAndSendsOnce(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"model_not_available", "no_model_provider", "error", "failure", "chunk", "cancelled"} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t).Switch("NO_SUBSCRIPTION", form)
			tab := r.NewTab("junie", "--level", "full")
			require.Equal(t, "moved", tab.Ask("run echo once >> count\nsay moved"))
			shown := tab.Show()
			require.Equal(t, agents.OneShot, shown.Tab.Run)
			require.Contains(t, strings.Join(shown.Texts(transcript.Notice), "\n"), "one-shot runs")
			require.Len(t, shown.Of(transcript.User), 1)
			require.Empty(t, shown.Of(transcript.Error))
			require.Equal(t, "once\n", r.Read("count"))
		})
	}
}

func TestOnFullSessionTheErrorPointsToLogin(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("NO_SUBSCRIPTION", "failure")
	r.Run("config", "set", "agentRun.junie", "acp")
	tab := r.NewTab("junie", "--level", "full")
	require.Regexp(t, "subscription or a model key.*/login", tab.AskFails("hello"))
	require.Equal(t, agents.ACP, tab.Show().Tab.Run)
}

func TestBelowFullTheTabStaysUntilItIsSetToFull(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("NO_SUBSCRIPTION", "error")
	tab := r.NewTab("junie", "--level", "auto")
	require.Contains(t, tab.AskFails("hello"), "only at Full, with no approvals")
	require.Equal(t, agents.ACP, tab.Show().Tab.Run)
	require.Empty(t, r.JunieLog("stdin"))
	tab.Do("set", "--level", "full")
	require.Equal(t, agents.OneShot, tab.Show().Tab.Run)
	tab.Do("retry", lastError(tab).Message)
	tab.WaitText(transcript.Reply, "heard: hello")
}

func TestInPlanNothingIsSentAgain(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("NO_SUBSCRIPTION", "model_not_available")
	tab := r.NewTab("junie", "--level", "full", "--plan")
	require.Contains(t, tab.AskFails("hello"), "Turn Plan off to use the free model")
	require.Equal(t, agents.ACP, tab.Show().Tab.Run)
	require.Empty(t, r.JunieLog("stdin"))
}

func TestOnlyAFailureBeforeAnyToolMovesATab(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full")
	tab.Ask("say NO_LICENSE: No active JetBrains AI subscription")
	tab.AskFails("run true\nfail NO_LICENSE")
	require.Contains(t, tab.AskFails("error -32012 No model provider is available for the selected model"), "choose another model")
	require.Equal(t, agents.ACP, tab.Show().Tab.Run)
	require.Equal(t, agents.ACP, r.NewTab("junie").Show().Tab.Run)
}

func TestTheMissingSubscriptionIsRememberedUntilTheSettingChangesOrThereIsAKey(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("NO_SUBSCRIPTION", "failure")
	newRun := func() agents.Run { return r.NewTab("junie").Show().Tab.Run }
	r.NewTab("junie").AskFails("hello")
	r.Restart()
	require.Equal(t, agents.OneShot, newRun())

	r.Env["JUNIE_OPENAI_API_KEY"] = "a-key-for-this-test"
	r.Restart()
	require.Equal(t, agents.ACP, newRun())
	delete(r.Env, "JUNIE_OPENAI_API_KEY")
	r.Restart()
	require.Equal(t, agents.OneShot, newRun())

	r.Run("config", "set", "agentRun.junie", "acp")
	r.Run("config", "set", "agentRun.junie", "auto")
	require.Equal(t, agents.ACP, newRun())
}
