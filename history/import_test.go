package history_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/internal/api"
	"reins/internal/transcript"
)

func oneTurn() *filestest.Log { return filestest.NewLog().Turn("1", "alpha", "first") }

func TestTheRecordedSessionImportsToItsKnownFacts(t *testing.T) {
	const home, id = "../../shared/junie/samples/home", "session-260816-220304-lrfz"
	if _, err := os.Stat(home); err != nil {
		t.Skip("the recorded samples are not beside the repository")
	}
	w := newWorld(t)
	w.env = w.env.With("JUNIE_HOME=" + home)
	require.Equal(t, api.ImportReport{Added: 1, Skips: []api.ImportSkip{}}, w.importAll())

	counts, changed := map[string]int{}, map[string]bool{}
	for _, item := range w.items(id) {
		counts[string(item.Kind)+string(item.Action)]++
		for _, diff := range item.Diffs {
			changed[diff.Path] = true
		}
	}
	require.Equal(t, map[string]int{"user": 1, "reply": 1, "thought": 2, "toolexecute": 3, "tooledit": 2}, counts)
	require.Equal(t, map[string]bool{"hello_world.py": true}, changed)
	detail := w.detail(id)
	require.InDelta(t, 0.0126654, detail.Usage.Cost, 1e-7) // the source gives seven places
	require.Equal(t, transcript.Usage{Input: 8730, CacheRead: 75675, CacheWrite: 14621, Output: 2008, Cost: detail.Usage.Cost}, detail.Usage)
	require.Equal(t, transcript.Facts{ModelCalls: 22}, detail.Facts)
	require.Equal(t, "/home/user/parking-game", detail.Dir)

	before := sha256.Sum256([]byte(w.stored()))
	require.True(t, w.holds("AgentCurrentStatusUpdatedEvent"))
	require.False(t, w.holds("EXAMPLE_API_KEY"))
	require.Equal(t, api.ImportReport{Unchanged: 1, Skips: []api.ImportSkip{}}, w.importAll())
	require.Equal(t, before, sha256.Sum256([]byte(w.stored())), "a second import writes nothing")
}

func TestAGrowingLogUpdatesItsConversation(t *testing.T) {
	w := newWorld(t)
	log := oneTurn().Prompt("2", "beta").Command("c", "make", "built").Usage("gpt-5", 100, 1).Reply("second")
	text, path := log.String(), w.file("s", "events.jsonl")
	cut := strings.Index(text, `"output"`)
	filestest.Write(t, path, text[:cut])
	require.Contains(t, reasons(w.importAll()), "last line is cut short")
	require.Equal(t, transcript.Interrupted, w.items("s")[3].Status)
	require.Equal(t, "alpha", w.detail("s").Title, "with no name, the first prompt stands in")

	filestest.Append(t, path, text[cut:])
	require.Equal(t, api.ImportReport{Updated: 1, Skips: []api.ImportSkip{}}, w.importAll())
	require.Equal(t, []string{"user:alpha", "reply:first", "user:beta", "tool:make", "reply:second"}, w.texts("s"))
	require.Equal(t, 200, w.inputTokens())
	require.Equal(t, []string{"s"}, w.found("built"))

	filestest.Write(t, path, text[:cut])
	require.Contains(t, reasons(w.importAll()), "the archive keeps the longer one")
	require.Len(t, w.items("s"), 5)

	w.session("s", filestest.NewLog().Turn("other", "gamma", "anew"))
	w.importAll()
	require.Equal(t, []string{"user:gamma", "reply:anew"}, w.texts("s"))
	require.Equal(t, 100, w.inputTokens())
	require.Empty(t, w.found("built"))
}

func TestEverySkipHasItsReasonAndStopsNothing(t *testing.T) {
	w := newWorld(t)
	other := filepath.Join(w.dir, "other [1]")
	w.env = w.env.With("REINS_JUNIE_ROOTS=" + other + string(filepath.ListSeparator) + filepath.Join(w.dir, "nowhere"))
	bad := oneTurn()
	bad.WriteString("not json\n")
	w.session("bad", bad.Turn("2", "more", "second"))
	w.session("empty", filestest.NewLog())
	w.session("old", oneTurn())
	require.NoError(t, os.Chtimes(w.file("old", "events.jsonl"), time.Time{}, time.UnixMilli(filestest.Start)))
	filestest.Write(t, w.file("unprompted", "transcript.md"), "# Session transcript\n")
	oneTurn().Save(t, other, "elsewhere", "", "/p")
	oneTurn().Save(t, other, "bad", "", "/p")

	report := w.importWith(api.ImportRequest{Since: "1d"})
	require.ElementsMatch(t, []string{"bad", "elsewhere"}, w.ids(api.HistoryQuery{}))
	require.Len(t, w.items("bad"), 4)
	for _, reason := range []string{"1 of its lines", "no messages", "not changed in the time", "never prompted", "same session", "has no sessions"} {
		require.Contains(t, reasons(report), reason)
	}
	require.Contains(t, w.detail("elsewhere").Resume, "'"+other+"'")
	_, err := w.Import(t.Context(), api.ImportRequest{Since: "lately"})
	require.ErrorContains(t, err, "an age such as")
}

func TestNestingOfAnyDepthStopsNothing(t *testing.T) {
	w, endless := newWorld(t), strings.Repeat("[", 15<<20)
	w.session("deep", oneTurn().Event("AgentFailureEvent", fields{"message": endless}))
	filestest.Write(t, w.file("deep", "state.json"), `{"event":{"agentEvent":{"blob":"`+endless+`"}}}`)
	filestest.Append(t, filepath.Join(w.home, "sessions", "index.jsonl"), endless+"\n")
	c := newChain(w, "GoLand2026.1")
	c.task(0, "shallow", fields{"a": json.RawMessage(strings.Repeat("[", 5000) + `{"env":"only-in-the-environment"}` + strings.Repeat("]", 5000))})
	filestest.Write(t, filepath.Join(c.store, "issues", "chain-"+uuid, "task-1.json"), endless)

	skipped := reasons(w.importAll())
	require.Contains(t, skipped, "state.json is damaged")
	require.Contains(t, skipped, "task-1.json is damaged")
	require.Len(t, w.items("deep"), 3)
	require.Equal(t, []string{"user:shallow"}, w.texts("chain-"+uuid))
	require.False(t, w.holds("only-in-the-environment"))
}

func TestAForkCountsItsCopyOnceWhenItsParentIsKnown(t *testing.T) {
	w := newWorld(t)
	w.session("fork", oneTurn().Turn("f", "forked", "third"))
	filestest.Write(t, w.file("fork", "session_metadata.json"), `{"forkedFrom":"parent"}`)
	w.importAll()
	require.Len(t, w.items("fork"), 4)

	w.session("parent", oneTurn().Turn("2", "later", "second"))
	w.importAll()
	check := func() {
		require.Equal(t, []string{"user:forked", "reply:third"}, w.texts("fork"))
		require.Equal(t, []string{"parent"}, w.found("alpha"))
		require.Equal(t, 300, w.inputTokens())
		require.Equal(t, "parent", w.detail("fork").ForkedFrom)
	}
	check()
	require.NoError(t, os.RemoveAll(w.home))
	w.importWith(api.ImportRequest{Reread: true})
	check()
}

func TestTheArchiveOutlivesJuniesFiles(t *testing.T) {
	w := newWorld(t)
	log := oneTurn().Prompt("2", "build").
		Event("TerminalBlockUpdatedEvent", fields{"stepId": "c", "status": "COMPLETED", "command": "make", "output": "cut", "outputFile": w.file("s", "t/terminal-output/1")}).
		Event("TerminalBlockUpdatedEvent", fields{"stepId": "d", "status": "COMPLETED", "output": "own", "outputFile": "../../secure_credentials.json"})
	filestest.Write(t, w.file("s", "t/terminal-output/1"), "the whole output")
	filestest.Write(t, filepath.Join(w.home, "secure_credentials.json"), "login")
	w.session("s", log)
	w.importAll()
	items, detail := w.items("s"), w.detail("s")
	require.Equal(t, []string{"the whole output", "own"}, []string{items[3].Output, items[4].Output})

	require.NoError(t, os.RemoveAll(w.home))
	require.NoError(t, w.DB.Exec(t.Context(), "DELETE FROM items"))
	require.Equal(t, 1, w.importWith(api.ImportRequest{Reread: true}).Updated)
	require.Equal(t, items, w.items("s"))
	require.Equal(t, detail, w.detail("s"))

	w.session("s", log.Reply("back"))
	w.importAll()
	require.Len(t, w.items("s"), len(items)+1)
	require.Equal(t, 100, w.inputTokens())
}

func TestSavedStateAddsArgumentsAndImagesButNoKeys(t *testing.T) {
	const secret, plain = "tok_0123456789abcdef", "only-in-the-environment"
	png := base64.StdEncoding.EncodeToString([]byte("\x89PNG\r\n\x1a\n...."))
	w := newWorld(t)
	w.session("s", oneTurn().Environment("GITHUB_TOKEN", secret).Environment("COLOUR", plain).Command("c", "env", secret+" "+knownKey).
		Top("UserPromptEvent", fields{"prompt": "look", "attachments": []fields{{"base64": png}}}))
	saveState := func(step, arguments string) {
		record := filestest.Call(step, "shot", fields{"what": arguments}, fields{"images": []fields{{"base64": png}}})
		blob, err := json.Marshal(fields{"lastAgentState": fields{"env": plain, "observations": []fields{{"records": []fields{record}}}}})
		require.NoError(t, err)
		filestest.Write(t, w.file("s", "state.json"), filestest.NewLog().Event("AgentStateUpdatedEvent", fields{"blob": string(blob)}).String())
		require.Empty(t, w.importAll().Skips)
	}
	saveState("c", "exactly "+secret)
	saveState("compacted since", "this one is new")
	w.importWith(api.ImportRequest{Reread: true})

	items := w.items("s")
	require.Len(t, items, 5)
	require.JSONEq(t, `{"what":"exactly [key hidden]"}`, items[2].Input)
	require.Equal(t, "[key hidden] [key hidden]", items[2].Output)
	require.Equal(t, []string{"s"}, w.found("exactly"))
	for _, item := range items[2:] {
		require.FileExists(t, filepath.Join(w.Attachments, "s", item.Attachments[0].ID, "image.png"))
	}
	for _, hidden := range []string{secret, plain, knownKey} {
		require.False(t, w.holds(hidden), hidden)
	}

	require.NoError(t, w.Delete(t.Context(), "s"))
	require.NoDirExists(t, filepath.Join(w.Attachments, "s"))
}

func TestASavedStateThatIsDamagedInsideIsReported(t *testing.T) {
	w := newWorld(t)
	w.session("s", oneTurn())
	filestest.Write(t, w.file("s", "state.json"), filestest.NewLog().Event("AgentStateUpdatedEvent", fields{"blob": `{"lastAgentState":{"observations":[{}`}).String())
	require.Contains(t, reasons(w.importAll()), "state.json is damaged")
	require.Len(t, w.items("s"), 2)
}

func TestSavedArgumentsReachStepsWhereverTheLogHasThem(t *testing.T) {
	w, log := newWorld(t), oneTurn()
	call := func(step string) {
		log.Command(step, "run "+step, "")
		log.Calls = append(log.Calls, filestest.Call(step, "bash", fields{"exactly": step + "word"}, nil))
	}
	call("imported")
	filestest.Write(t, w.file("s", "events.jsonl"), log.String())
	w.importAll()
	call("early")
	log.Event("AgentThoughtBlockUpdatedEvent", fields{"stepId": "long", "text": strings.Repeat("filler ", 1<<19)})
	call("late")
	w.session("s", log)
	w.importAll()
	log.Command("late", "run late", "written again")
	w.session("s", log)
	require.Empty(t, w.importAll().Skips)

	inputs := map[string]string{}
	for _, item := range w.items("s") {
		inputs[item.ID] = item.Input
	}
	for _, step := range []string{"imported", "early", "late"} {
		require.JSONEq(t, `{"exactly":"`+step+`word"}`, inputs[step])
		require.Equal(t, []string{"s"}, w.found(step+"word"))
	}
}

func TestADeletedConversationStaysDeleted(t *testing.T) {
	w := newWorld(t)
	w.session("s", oneTurn())
	w.importAll()
	require.NoError(t, w.Delete(t.Context(), "s"))
	w.session("s", oneTurn().Turn("2", "more", "second"))
	w.session("next", filestest.NewLog().Turn("1", "other", "words"))
	require.Contains(t, reasons(w.importAll()), "deleted from the archive")
	require.Empty(t, w.found("alpha"))
	require.NoError(t, w.Delete(t.Context(), "next"))
	status, err := w.Status(t.Context())
	require.NoError(t, err)
	require.Zero(t, status.RawBytes+int64(status.Imported+w.inputTokens()))
	require.FileExists(t, w.file("s", "events.jsonl"))
}

func TestATabIsNotCountedAgainAsASession(t *testing.T) {
	w := newWorld(t)
	item := transcript.Item{ID: "1", Seq: 1, Kind: transcript.User, Status: transcript.Done, Text: "alpha"}
	w.session("own", oneTurn())
	w.tab("opened", "own", filestest.Start-1, 100, item)

	adopted := oneTurn()
	w.tab("adopter", "adopted", adopted.Now+1, 7, item)
	w.tabTurn("adopter", adopted.Now)
	w.session("adopted", adopted.Turn("2", "in the tab", "second"))

	require.Contains(t, reasons(w.importAll()), "it is a Reins tab")
	list := w.list(api.HistoryQuery{Text: "alpha", Sort: "newest"})
	require.Len(t, list, 2)
	require.Equal(t, []any{"adopter", int64(107), []string{"gpt-5"}}, []any{list[0].ID, list[0].Usage.Input, list[0].Models})
	require.Equal(t, 207, w.inputTokens())
}

func TestALongRunningCommandKeepsItsPlaceAndItsLastOutput(t *testing.T) {
	w, log := newWorld(t), filestest.NewLog().Prompt("1", "build")
	log.Printing("abandoned", "serve", "listening").Printing("slow", "make", "early")
	log.Event("AgentThoughtBlockUpdatedEvent", fields{"stepId": "t", "text": "waiting"})
	output := ""
	for lines := 500; lines <= 20_000; lines += 500 {
		output = strings.Repeat("compiling\n", lines)
		log.Printing("slow", "make", output)
	}
	w.session("s", log.Command("slow", "make", output+"linked"))

	w.importAll()
	require.Equal(t, []string{"user:build", "tool:serve", "tool:make", "thought:waiting"}, w.texts("s"))
	items := w.items("s")
	require.Equal(t, []string{"listening", output + "linked"}, []string{items[1].Output, items[2].Output})
	require.Equal(t, []string{"s"}, w.ids(api.HistoryQuery{Text: "linked"}))
	require.Empty(t, w.ids(api.HistoryQuery{Text: "early"}))
}

func TestAnInterruptedImportGoesOnFromWhereItStopped(t *testing.T) {
	const turns = 3000
	w, log := newWorld(t), filestest.NewLog()
	for i := range turns {
		log.Turn(fmt.Sprint(i), strings.Repeat("word ", 200), "reply")
	}
	w.session("s", log)
	// The trigger fails the transaction that would store the second half.
	require.NoError(t, w.DB.Exec(t.Context(), "CREATE TEMP TRIGGER full BEFORE INSERT ON main.items WHEN new.id = 'prompt-2000' BEGIN SELECT raise(ABORT, 'no room'); END"))
	_, err := w.Import(t.Context(), api.ImportRequest{})
	require.ErrorContains(t, err, "no room")
	require.NotEmpty(t, w.items("s"))

	require.NoError(t, w.DB.Exec(t.Context(), "DROP TRIGGER full"))
	w.importAll()
	require.Len(t, w.items("s"), 2*turns)
	require.Equal(t, 100*turns, w.inputTokens())
}
