package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/snapshot"
)

// handedOver is in every prompt that carries a transcript.
const handedOver = "This conversation began in another session"

// heard sends a message, and returns all that the agent's model was given with it.
func heard(t *testing.T, r *harness.Reins, tab *harness.Tab, id string) string {
	t.Helper()
	if r.Model == nil {
		return tab.Ask("recall", "--id", id)
	}
	marker := "probe-" + id
	tab.Ask("say "+marker, "--id", id)
	// Agents also ask the model for titles, with less of the conversation.
	longest := ""
	for _, request := range r.Model.Requests() {
		if strings.Contains(request.Body, marker) && len(request.Body) > len(longest) {
			longest = request.Body
		}
	}
	return longest
}

func TestRewindTakesBackFilesAndConversation(t *testing.T) {
	t.Parallel()
	for agent, byItself := range map[string]bool{"junie": false, "copilot": false, "claude": true, "codex": true} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			r := harness.Start(t, slices.DeleteFunc([]string{agent}, func(name string) bool { return name == "junie" })...)
			tab := r.NewTab(agent, "--level", "full")
			tab.Ask("Keep this.\nrun echo one > a.txt\nsay first")
			tab.Ask("Forget this.\nrun echo two > a.txt; touch b.txt c.txt\nsay second", "--id", "second")
			whole := tab.Show().Items
			r.Write("c.txt", "mine")

			preview := r.Pipe("", "tab", "rewind", tab.ID, "second")
			require.Equal(t, 1, preview.Code)
			require.Regexp(t, `(?s)change +a.txt.*delete +b.txt.*left +c.txt`, preview.Stdout)
			require.True(t, r.Exists("b.txt"))

			require.Contains(t, tab.Do("rewind", "second", "--yes"), "c.txt")
			r.Restart()
			require.Equal(t, []string{"one\n", "mine"}, []string{r.Read("a.txt"), r.Read("c.txt")})
			require.False(t, r.Exists("b.txt"))
			require.Len(t, tab.Show().Of(transcript.User), 1)
			require.Empty(t, runGit(t, r, "stash", "list")+runGit(t, r, "diff", "--cached"))
			context := heard(t, r, tab, "instead")
			require.Contains(t, context, "Keep this.")
			require.NotContains(t, context, "Forget this.")
			require.Equal(t, byItself, !strings.Contains(context, handedOver))

			tab.Do("rewind", "instead", "--yes")
			undoable, err := api.Call[[]checkpoint.Restoration](t.Context(), r.API(), http.MethodGet, api.TabPath(tab.ID, "changes", "undo"), nil)
			require.NoError(t, err)
			require.NoError(t, r.API().Do(t.Context(), http.MethodPost, api.TabPath(tab.ID, "changes", "undo", fmt.Sprint(undoable[1].ID)), nil))
			require.Equal(t, "two\n", r.Read("a.txt"))
			require.Equal(t, whole, tab.Show().Items)
			context = heard(t, r, tab, "onward")
			require.Contains(t, context, "Forget this.")
			require.NotContains(t, context, "probe-instead")
			require.NotContains(t, context, handedOver, "the agent is back on its own session")
		})
	}
}

func TestRewindHandsOverIfTheAgentRefuses(t *testing.T) {
	t.Parallel()
	r := harness.Start(t, "claude")
	tab := r.NewTab("claude")
	tab.Ask("Keep this.\nsay first")
	tab.Ask("Forget this.\nsay second", "--id", "second")
	require.NotNil(t, tab.Show().Of(transcript.User)[1].Bookmark)
	tab.Do("rewind", "second", "--yes")
	r.Restart()
	require.NoError(t, os.RemoveAll(filepath.Join(r.Home, ".claude", "projects")))
	context := heard(t, r, tab, "instead")
	require.Contains(t, context, handedOver)
	require.Contains(t, context, "Keep this.")
	require.NotContains(t, context, "Forget this.")
}

func TestUndoNeverLosesWhatWasSaidSinceARewind(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie", "--level", "full")
	tab.Ask("write a.txt x", "--id", "first")
	tab.Do("rewind", "first", "--yes")
	require.Contains(t, tab.Do("undo"), "The conversation is back")
	require.Contains(t, tab.Do("rewind", "first", "--yes"), "a.txt", "its checkpoint is back too")

	tab.Ask("say instead")
	require.Contains(t, r.Fail("tab", "rewind", tab.ID, "first", "--yes"), "is not one", "a repeated request takes nothing more")
	require.Contains(t, tab.Do("undo"), "Only files came back")
	require.True(t, r.Exists("a.txt"))
	require.Equal(t, []string{"say instead"}, tab.Show().Texts(transcript.User))
}

func TestRewindLeavesAnotherTabsWorkInTheSameTurn(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	slow, quick := r.NewTab("junie", "--level", "full"), r.NewTab("junie", "--level", "full")
	signal := filepath.Join(r.Home, "go")
	slow.Send("write slow.txt x\nsay waiting\nwait-for "+signal, "--id", "slow")
	harness.Until(t, "the turn has begun", func() bool { return r.Exists("slow.txt") })
	quick.Ask("write quick.txt x")
	require.Contains(t, r.Fail("tab", "rewind", slow.ID, "slow", "--yes"), "stop the running turn")
	r.Write(signal, "")
	slow.WaitIdle()

	require.Equal(t, []string{"slow.txt"}, snapshot.Paths(changesOf(t, r, slow, api.LastTurn).Files))
	require.Contains(t, slow.Do("rewind", "slow", "--yes"), "quick.txt: another tab changed it")
	require.Equal(t, []bool{false, true}, []bool{r.Exists("slow.txt"), r.Exists("quick.txt")})
}

func TestRewindOutsideGitTakesOnlyTheConversation(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	require.NoError(t, os.RemoveAll(r.Path(".git")))
	tab := r.NewTab("junie", "--level", "full")
	tab.Ask("write a.txt x", "--id", "first")
	result := r.Pipe("y\n", "tab", "rewind", tab.ID, "first")
	require.Zero(t, result.Code, result.Stderr)
	require.Contains(t, result.Stderr, "not in a git repository")
	require.True(t, r.Exists("a.txt"))
	require.Empty(t, tab.Show().Of(transcript.User))
	tab.Do("undo")
	require.Len(t, tab.Show().Of(transcript.User), 1)
}

func TestUndoLeavesASessionToTheTabThatHasAdoptedIt(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	session := tab.Info("--id", "first").Session
	tab.Do("rewind", "first", "--yes")
	r.Restart() // so that its Junie has gone, and the session does not look open
	yesterday := time.Now().Add(-24 * time.Hour)
	require.NoError(t, os.Chtimes(filepath.Join(r.JunieHome, "sessions", session, "events.jsonl"), yesterday, yesterday))
	other := r.Tab(r.Run("tab", "adopt", "junie", session))
	require.Equal(t, session, other.Info().Session)
	require.Contains(t, tab.Do("undo"), "The conversation is back")
	require.Contains(t, tab.Ask("echo"), handedOver)
	require.NotEqual(t, session, tab.Info().Session)
}
