package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files"
	"reins/agents/junie/files/filestest"
	"reins/e2e/harness"
	"reins/history"
	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/store"
	"reins/internal/transcript"
)

func archived(r *harness.Reins, args ...string) (ids []string) {
	for _, found := range harness.JSON[[]api.Archived](r, append([]string{"history"}, args...)...) {
		ids = append(ids, found.ID)
	}
	return ids
}

// terminalSession writes a session that has been at rest for an hour.
func terminalSession(t *testing.T, r *harness.Reins, id string, log *filestest.Log) {
	t.Helper()
	log.Save(t, r.JunieHome, id, "From a terminal", r.Project)
	require.NoError(t, os.Chtimes(files.LogPath(r.JunieHome, id), time.Time{}, time.Now().Add(-time.Hour)))
}

func TestHistoryCommands(t *testing.T) {
	t.Parallel()
	const key = "sk-saved-in-reins-0123"
	r := harness.Start(t)
	require.Zero(t, r.Pipe(key, "keys", "set", "ANTHROPIC_API_KEY", "--file").Code)
	r.Restart() // so that nothing has used the key yet
	terminalSession(t, r, "s", filestest.NewLog().Prompt("1", "Find the walrus").Command("c", "cat .env", key).Usage("gpt-5", 1000, 10).Reply("Found"))
	r.Write(filepath.Join(r.JunieHome, "sessions", "unprompted", "transcript.md"), "")
	require.Empty(t, archived(r, "list"), "nothing is imported until the user asks")

	require.Regexp(t, `(?s)^1 added.*unprompted: it has no events.jsonl`, r.Run("history", "import", "--source", "junie", "--since", "all", "--explain-skips"))
	require.Contains(t, r.Run("history", "import"), "0 added, 0 updated, 1 unchanged")
	require.Equal(t, []string{"s"}, archived(r, "search", "walrus", "--dir", "."))
	require.Empty(t, archived(r, "search", key))
	require.Contains(t, r.Run("history", "search", "WALRUS"), "user: Find the walrus")
	require.Regexp(t, `gpt-5 \(OpenAI\) +1000 +0 +0 +10 +\$0.0010`, r.Run("history", "stats"))

	shown := harness.JSON[api.ArchivedTranscript](r, "history", "show", "s")
	require.Equal(t, "[key hidden]", shown.Items[1].Output)
	require.Equal(t, "JUNIE_HOME="+r.JunieHome+" junie --resume --session-id=s", shown.Conversation.Resume)
	require.True(t, strings.HasPrefix(r.Run("history", "export", "s"), "# From a terminal\n"))
	require.Regexp(t, `(?s)^From a terminal\n.*Resume it with.*Find the walrus.*\[key hidden\]`, r.Run("history", "show", "s"))
	require.Contains(t, r.Fail("history", "show", "nope"), "there is no conversation")
	require.Contains(t, r.Fail("history", "import", "--since", "lately"), "a date such as")
}

func TestADeletionThatACrashCutShortIsFinishedAtTheNextStart(t *testing.T) {
	t.Parallel()
	const word = "xqvjvjvj"
	r := harness.Start(t)
	terminalSession(t, r, "s", filestest.NewLog().Turn("1", word, "done"))
	r.Run("history", "import")
	r.Quit()
	path := filepath.Join(r.Data, "reins.db")
	db, err := store.Open(path)
	require.NoError(t, err)
	require.NoError(t, (&history.Archive{DB: db, Attachments: t.TempDir(), Topics: &notify.Topics{}}).Delete(t.Context(), "s"))
	require.NoError(t, db.Close())
	require.Positive(t, strings.Count(r.Read(path), word), "the search index still has it")

	r.Serve()
	harness.Until(t, "the word is off the disk", func() bool { return !strings.Contains(r.Read(path)+r.Read(path+"-wal"), word) })
}

func TestHistoryCountsTabsAndAdoptedSessionsOnce(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	terminalSession(t, r, "s", filestest.NewLog().Turn("1", "Find the walrus", "Found"))
	r.Run("history", "import")
	own := r.NewTab("junie")
	own.Ask("say A narwhal")
	adopter := r.Tab(r.Run("history", "continue", "s", "--trust"))
	adopter.Ask("say Continued")
	require.Equal(t, []string{"Found", "Continued"}, adopter.Show().Texts(transcript.Reply))

	before := harness.JSON[api.Stats](r, "history", "stats").Total
	r.Run("history", "import")
	require.Equal(t, before, harness.JSON[api.Stats](r, "history", "stats").Total)
	list := harness.JSON[[]api.Archived](r, "history", "list")
	require.Len(t, list, 2)
	require.Equal(t, before.Input, list[0].Usage.Input+list[1].Usage.Input)
	require.Equal(t, []string{adopter.ID}, archived(r, "search", "walrus"))
	require.Equal(t, []string{own.ID}, archived(r, "search", "narwhal"))

	require.Contains(t, r.Fail("history", "delete", adopter.ID), "close the tab first")
	adopter.Do("close")
	r.Run("history", "delete", adopter.ID)
	require.Empty(t, harness.JSON[[]api.Tab](r, "tab", "list", "--closed"))
	r.Restart()
	r.Run("history", "import")
	require.Equal(t, []string{own.ID}, archived(r, "list"))
}

func TestATerminalsTurnsInATabsSessionReachHistory(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab := r.NewTab("junie")
	tab.Ask("pause 3100\nsay First") // the first seconds of a session count as the tab's in any case
	tab.Ask("say Second")
	tab.Ask("/compact")
	session := harness.JSON[[]api.Archived](r, "history", "list")[0].SessionID
	later := filestest.NewLog()
	later.Now = time.Now().Add(time.Hour).UnixMilli()
	filestest.Append(t, files.LogPath(r.JunieHome, session), later.Turn("t", "Find the walrus", "Found").String())

	r.Run("history", "import")
	sequel := harness.JSON[api.ArchivedTranscript](r, "history", "show", archived(r, "search", "walrus")[0])
	require.Len(t, sequel.Items, 2)
	require.Equal(t, tab.ID, sequel.Conversation.ForkedFrom)

	r.Run("history", "delete", sequel.Conversation.ID)
	r.Run("history", "import")
	require.Equal(t, []string{tab.ID}, archived(r, "list"))
}

func TestASessionThatATabOnlyForkedStaysInHistory(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	filestest.NewLog().Turn("1", "one", "a").Prompt("2", "still running").Save(t, r.JunieHome, "s", "Busy", r.Project)
	tab := r.Run("tab", "adopt", "junie", "s", "--trust")
	r.Run("history", "import")
	require.ElementsMatch(t, []string{"s", tab}, archived(r, "list"))
	require.EqualValues(t, 100, harness.JSON[api.Stats](r, "history", "stats").Total.Input)
}

func TestHistoryFollowsOnlyTheChosenSources(t *testing.T) {
	t.Parallel()
	r := harness.New(t)
	later := filepath.Join(r.Home, "not", "there", "yet")
	r.Env["REINS_JUNIE_ROOTS"] = later
	r.Serve()
	r.Write(filepath.Join(r.Home, ".cache/JetBrains/IDE/projects/p.1/matterhorn/.matterhorn/issues/chain-c/task-0.json"), `{"context":{"description":"In the IDE"}}`)
	r.Write(filepath.Join(r.Home, ".cache/JetBrains/IDE/projects/p.1/matterhorn/.matterhorn/issues/chain-c.json"), `{}`)
	log := filestest.NewLog().Turn("1", "alpha", "a")
	terminalSession(t, r, "first", log)
	finds := func(word string) {
		harness.Until(t, word+" is found", func() bool { return len(archived(r, "search", word)) == 1 })
	}

	r.Run("config", "set", "historyImport.ide", "false")
	r.Run("config", "set", "historyImport", "custom")
	finds("alpha")
	log.Reset()
	filestest.Append(t, files.LogPath(r.JunieHome, "first"), log.Turn("2", "beta", "b").String())
	finds("beta")
	filestest.NewLog().Turn("1", "gamma", "c").Save(t, later, "second", "", r.Project)
	finds("gamma")
	require.Empty(t, archived(r, "list", "--source", "junie-ide"))

	r.Run("config", "set", "historyImport", "auto")
	finds("IDE")
}
