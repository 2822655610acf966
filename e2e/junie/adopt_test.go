package junie_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/internal/transcript"
)

// elsewhere has another Reins, which stands for a terminal, play a script, and returns the Junie session.
func elsewhere(t *testing.T, r *harness.Reins, script string) string {
	t.Helper()
	other := harness.New(t)
	other.Env["JUNIE_HOME"] = r.JunieHome
	tab := other.Serve().NewTab("junie", "--level", "full", "--dir", r.Project)
	tab.Ask(script)
	session := tab.Info().Session
	other.Quit()
	return session
}

func TestAdoptionHoldsTheWholeConversationAndContinuesIt(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	session := elsewhere(t, r, "think PINEAPPLE\n"+strings.Repeat("read README.md\n", 1200)+"say Finished")
	yesterday := time.Now().Add(-24 * time.Hour)
	require.NoError(t, os.Chtimes(filepath.Join(r.JunieHome, "sessions", session, "events.jsonl"), yesterday, yesterday))

	require.Empty(t, harness.JSON[[]agents.PastSession](r, "tab", "sessions", "mango"))
	listed := harness.JSON[[]agents.PastSession](r, "tab", "sessions", "pineapple")
	require.Len(t, listed, 1)
	require.Equal(t, r.Project, listed[0].Dir)

	tab := r.Tab(r.Run("tab", "adopt", "junie", session))
	shown := tab.Show()
	require.Greater(t, len(shown.Items), 1200)
	require.Contains(t, shown.Items[0].Text, "PINEAPPLE")
	require.Equal(t, agents.Ask, shown.Tab.Level)
	require.Equal(t, session, tab.Info().Session)
	require.NotContains(t, tab.Do("show", "--json"), "standin-environment-secret")
	require.Equal(t, tab.ID, r.Run("tab", "adopt", "junie", session), "two tabs must not write to one session")
}

func TestASessionThatLooksOpenIsAdoptedInAFork(t *testing.T) {
	t.Parallel()
	for _, noFork := range []string{"0", "1"} {
		r := harness.Start(t).Switch("NO_FORK", noFork)
		session := elsewhere(t, r, "say PINEAPPLE")
		tab := r.Tab(r.Run("tab", "adopt", "junie", session))
		require.Contains(t, tab.Show().Texts(transcript.Notice)[0], "open elsewhere")
		require.NotEqual(t, session, tab.Info().Session)
		require.Contains(t, tab.Ask("recall"), "PINEAPPLE")
	}
}

func TestAdoptingAnUnknownSessionIsRefused(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	require.Contains(t, r.Fail("tab", "adopt", "junie", "../session-0"), "has no session")
	require.Equal(t, "[]", r.Run("tab", "list", "--json"))
}

func TestASessionThatJunieHasLostContinuesFromTheTranscript(t *testing.T) {
	t.Parallel()
	for _, how := range [][2]string{{"acp", "NOISY"}, {"acp", "OLD_BUILD"}, {"oneshot", "NOISY"}, {"oneshot", "RESUME_STARTS_ANEW"}} {
		t.Run(how[0]+" "+how[1], func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t).Switch(how[1], "1")
			r.Run("config", "set", "agentRun.junie", how[0])
			tab := r.NewTab("junie", "--level", "full")
			tab.Ask("say PINEAPPLE")
			r.Restart()
			require.NoError(t, os.RemoveAll(filepath.Join(r.JunieHome, "sessions")))
			require.Contains(t, tab.Ask("echo"), "Assistant: PINEAPPLE")
			require.Contains(t, tab.Show().Texts(transcript.Notice)[0], "no longer has this session")
		})
	}
}

func TestASessionThatWentOnAfterItsTabClosedIsAdoptedWhole(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	former := r.NewTab("junie")
	session := former.Info().Session
	former.Do("close")
	require.Equal(t, former.ID, r.Run("tab", "adopt", "junie", session))
	former.Do("close")

	index, log := filepath.Join(r.JunieHome, "sessions", "index.jsonl"), filepath.Join(r.JunieHome, "sessions", session, "events.jsonl")
	r.Write(log, r.Read(log)+`{"kind":"UserPromptEvent","requestId":"later","prompt":"typed in a terminal","presentablePrompt":"typed in a terminal"}`+"\n")
	r.Write(index, r.Read(index)+fmt.Sprintf(`{"sessionId":%q,"projectDir":%q,"updatedAt":%d}`+"\n", session, r.Project, time.Now().Add(time.Minute).UnixMilli()))
	tab := r.Tab(r.Run("tab", "adopt", "junie", session))
	require.Contains(t, tab.Show().Texts(transcript.User), "typed in a terminal")
	former.Do("reopen")
	require.NotEqual(t, session, former.Info().Session)
}

func TestARefusalThatMayPassCostsNoSession(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	session := tab.Info().Session
	r.Switch("RESUME_FAILS", "The index is locked").Restart()
	require.Contains(t, tab.AskFails("hello"), "The index is locked")
	r.Switch("RESUME_FAILS", "")
	require.Equal(t, session, tab.Info().Session)

	r.Switch("RESUME_FAILS", "The log is damaged").Restart()
	require.Contains(t, tab.AskFails("hello"), "send /compact")
	tab.Ask("/compact")
	require.Contains(t, tab.Ask("echo"), session, "the new session has the transcript")
}
