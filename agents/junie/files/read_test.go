package files_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/agents/junie/files"
	"reins/agents/junie/files/filestest"
	"reins/internal/seeded"
	"reins/internal/transcript"
)

type fields = filestest.Fields

// folded is what a consumer of chunks ends up with.
type folded struct {
	files.Reader
	items []transcript.Item
	usage transcript.Usage
	raw   string
}

func (f *folded) read(t *testing.T, log string) *folded {
	t.Helper()
	f.KeepRaw = true
	require.NoError(t, f.Read(t.Context(), strings.NewReader(log[f.Offset:]), func(chunk files.Chunk) error {
		for _, item := range chunk.Items {
			item.Seq, item.At = 0, 0
			if at := slices.IndexFunc(f.items, func(old transcript.Item) bool { return old.ID == item.ID }); at >= 0 {
				f.items[at] = item
			} else {
				f.items = append(f.items, item)
			}
		}
		for _, spent := range chunk.Spending {
			f.usage = f.usage.Plus(spent.Usage)
		}
		for _, line := range chunk.Raw {
			f.raw += line + "\n"
		}
		return nil
	}))
	return f
}

func fold(t *testing.T, log string) *folded {
	t.Helper()
	return new(folded).read(t, log)
}

func (f *folded) texts() (texts []string) {
	for _, item := range f.items {
		texts = append(texts, string(item.Kind)+":"+item.Title+item.Text)
	}
	return texts
}

func sample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../../../shared/junie/samples", name))
	if err != nil {
		t.Skip("the recorded samples are not beside the repository")
	}
	return string(text)
}

func TestRecordedExcerpts(t *testing.T) {
	failed := fold(t, sample(t, "excerpts/no-subscription.events.jsonl"))
	require.True(t, strings.HasPrefix(failed.Task.Failure, "No active JetBrains AI subscription found.\n"), failed.Task.Failure)
	require.Equal(t, "COMPLETED", failed.Task.State)
	require.Equal(t, transcript.Error, failed.items[1].Kind)

	question := fold(t, sample(t, "excerpts/question.events.jsonl")).items[3]
	require.Equal(t, transcript.Question, question.Kind)
	require.Len(t, question.Fields[0].Options, 4)
	require.Contains(t, question.Answer, "Kotlin Developers")

	waiting := fold(t, sample(t, "excerpts/approval.events.jsonl")).items
	require.Len(t, waiting, 1)
	require.Equal(t, transcript.Interrupted, waiting[0].Status)
}

func busyLog() *filestest.Log {
	log := filestest.NewLog().Prompt("1", "fix 桌面").
		Event("ToolBlockUpdatedEvent", fields{"stepId": "a", "text": "Opening", "status": "IN_PROGRESS"}).
		Event("AgentThoughtBlockUpdatedEvent", fields{"stepId": "b", "text": "thinking"}).
		Event("ViewFilesBlockUpdatedEvent", fields{"stepId": "a", "status": "COMPLETED", "files": []fields{{"relativePath": "a.go"}}}).
		Event("AskRequestUpdatedEvent", fields{"stepId": "q", "askRequest": fields{"question": "Which?"}}).
		Top("UserResponseEvent", fields{"prompt": "That one"}).
		Event("AskRequestUpdatedEvent", fields{"stepId": "q", "status": "COMPLETED", "askRequest": fields{"question": "Which?"}}).
		Top("UserResponseEvent", fields{"prompt": "Yes"}).
		Event("SubagentSpawnedEvent", fields{"stepId": "agent-1-spawned", "name": "scout", "task": "look"})
	log.Child = "agent-1"
	log.Command("c", "git commit -m Fix", "[main (root-commit) 1a2b3c4] Fix it\n 1 file changed").Usage("small", 7, 1)
	log.Child = ""
	return log.Event("CustomAgentBlockUpdatedEvent", fields{"stepId": "agent-1", "status": "COMPLETED", "details": "found"}).
		Event("FileChangesBlockUpdatedEvent", fields{"stepId": "e", "status": "COMPLETED", "changes": []fields{filestest.Change("a.go", "x\n", "")}}).
		Event("SuggestPlanEvent", fields{"sections": []fields{{"name": "Goal", "content": "Win"}}, "deliveryPlan": []fields{{"name": "Try", "status": "DONE"}}}).
		Event("ContextCompactionBlockUpdatedEvent", fields{"stepId": "z"}).
		Event("ContextWindowReportEvent", fields{"used": 5, "size": 9}).
		Event("NovelEvent", nil).Usage("gpt-5", 100, 10).Reply("done").
		Event("AgentThoughtBlockUpdatedEvent", fields{"stepId": "b", "text": "thinking"})
}

func TestStepsKeepTheirFirstPositionAndLastContent(t *testing.T) {
	got := fold(t, busyLog().String())
	require.Equal(t, []string{
		"user:fix 桌面", "tool:Read a.go", "thought:thinking", "question:Which?", "tool:scoutlook", "tool:git commit -m Fix",
		"tool:Edit a.go", "plan:## Goal\n\nWin\n\n- [x] Try", "notice:Context compacted", "reply:done",
	}, got.texts())
	require.Equal(t, "That one", got.items[3].Answer)
	require.Equal(t, got.items[4].ID, got.items[5].Parent)
	require.True(t, got.items[6].Diffs[0].Deleted)
	require.Equal(t, []transcript.Commit{{Item: "c", Hash: "1a2b3c4", Branch: "main", Subject: "Fix it"}}, got.Commits)
	require.EqualValues(t, 7, got.Children[0].Usage.Input)
	require.EqualValues(t, 107, got.usage.Input)
	require.Equal(t, map[string]int64{"NovelEvent": 1}, got.Unknown)
	require.Equal(t, [2]int64{5, 9}, [2]int64{got.ContextUsed, got.ContextSize})
	require.False(t, got.Task.Running)
}

func TestReadingInPiecesEqualsReadingAtOnce(t *testing.T) {
	log := busyLog().Turn("2", "again", "ok").String()
	whole := fold(t, log)
	seeded.Check(t, 100, func(r *rapid.T) {
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(log)), 1, 6).Draw(r, "cuts")
		slices.Sort(cuts)
		pieces := new(folded)
		for _, cut := range append(cuts, len(log)) {
			saved, err := json.Marshal(pieces.read(t, log[:cut]).State)
			require.NoError(r, err)
			pieces.Reader = files.Reader{}
			require.NoError(r, json.Unmarshal(saved, &pieces.State))
		}
		require.Equal(r, whole.items, pieces.items)
		require.Equal(r, whole.usage.Input, pieces.usage.Input)
		require.Equal(r, whole.Facts, pieces.Facts)
		require.Equal(r, whole.raw, pieces.raw)
	})
}

func TestAwkwardFilesReadLikeCleanOnes(t *testing.T) {
	clean := busyLog().String()
	want := fold(t, clean).items
	first, rest, _ := strings.Cut(clean, "\n")
	for name, log := range map[string]string{
		"byte order mark":  "\uFEFF" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(clean),
		"bad lines":        first + "\n\n{\"kind\":\"UserPromptEvent\",\"prompt\":\"cut\n[1]\n\xff\xfe\n" + rest,
		"endless brackets": clean + strings.Repeat("[", 15<<20),
		"a million values": first + "\n" + `{"kind":"UserPromptEvent","prompt":"x","a":[` + strings.Repeat("1,", 1<<20) + "1]}\n" + rest,
		"an endless line":  first + "\n" + strings.Repeat("\x00", 17<<20) + "\n" + rest,
	} {
		require.Equal(t, want, fold(t, log).items, name)
	}
}

func TestCommasInAnOutputAreNotValues(t *testing.T) {
	table := strings.Repeat("1,[{", 100_000)
	require.Equal(t, table, fold(t, filestest.NewLog().Command("1", "cat table.csv", table).String()).items[0].Output)
}

func TestTheEnvironmentIsNeverKept(t *testing.T) {
	const key, plain = `sk-live/"0123456789`, "only-in-the-environment"
	log := filestest.NewLog().Prompt("1", "show it").Command("c", "env", "A="+key+" B=known-to-reins C=postgres D=/home/me/project").
		Environment("OPENAI_API_KEY", key).Environment("COLOUR", plain).Environment("DB_PASSWORD", "postgres").Environment("PWD", "/home/me/project").
		Event("AgentStateUpdatedEvent", fields{"blob": plain}).Event("NovelEvent", fields{"env": []string{plain}})
	log.WriteString(`{"kind":"SessionA2uxEvent","event":{"agentEvent":{"kind":"EnvironmentVariablesUpdatedEvent","env":[{"value":"` + plain + "\n")
	got := &folded{Reader: files.Reader{Mask: strings.NewReplacer("known-to-reins", "***").Replace}}
	got.read(t, log.String())
	require.Equal(t, "A=[key hidden] B=*** C=postgres D=/home/me/project", got.items[1].Output)
	for _, secret := range []string{"0123456789", plain, "known-to-reins"} {
		require.NotContains(t, got.raw, secret)
	}
	require.Equal(t, got.items, fold(t, got.raw).items, "the raw copy reads as the log did")
}

func TestForkPoint(t *testing.T) {
	parent := filestest.NewLog().Turn("1", "one", "a").Turn("2", "two", "b")
	fork := filestest.NewLog()
	fork.Now += 5 // copies need not keep their times
	copied := fork.Turn("1", "one", "a").Len()
	fork.Turn("3", "three", "c")
	at, err := files.ForkPoint(t.Context(), parent, strings.NewReader(fork.String()))
	require.NoError(t, err)
	require.EqualValues(t, copied, at)

	got := (&folded{Reader: files.Reader{Copied: at}}).read(t, fork.String())
	require.Equal(t, []string{"user:three", "reply:c"}, got.texts())
	require.EqualValues(t, 100, got.usage.Input)
}

func TestSessions(t *testing.T) {
	home := t.TempDir()
	path := func(parts ...string) string { return filepath.Join(append([]string{home, "sessions"}, parts...)...) }
	log := filestest.NewLog().Turn("1", "one", "a")
	log.Save(t, home, "old", "Old", "/p")
	log.Save(t, home, "new", "First name", "/q")
	log.Prompt("2", "two").Save(t, home, "new", "Second name", "/q")
	filestest.Append(t, path("index.jsonl"), `{"sessionId":"new","updatedAt":9999999999999,"taskName":"Cut`)
	filestest.Write(t, path("old", "session_metadata.json"), `{"explicitTitle":"Renamed","forkedFrom":{"sessionId":"x"}}`)
	filestest.Write(t, path("empty", "transcript.md"), "# Session transcript\n")

	sessions, unprompted, err := files.Sessions(home)
	require.NoError(t, err)
	require.Equal(t, []string{"empty"}, unprompted)
	require.Len(t, sessions, 2)
	require.Equal(t, []string{"Second name", "/q", "Renamed", "x"}, []string{sessions[0].Title, sessions[0].Dir, sessions[1].Title, sessions[1].ForkedFrom})
	_, err = files.FindSession(home, "../sessions/old")
	require.ErrorContains(t, err, "there is no Junie session")

	looksOpen := func(id string, age time.Duration) bool {
		require.NoError(t, os.Chtimes(files.LogPath(home, id), time.Time{}, time.Now().Add(-age)))
		session, err := files.FindSession(home, id)
		require.NoError(t, err)
		var reader files.Reader
		require.NoError(t, reader.ReadFile(t.Context(), files.LogPath(home, id), nil))
		return reader.LooksOpen(session)
	}
	require.True(t, looksOpen("old", 0))
	require.False(t, looksOpen("old", time.Hour))
	require.True(t, looksOpen("new", time.Hour), "its task never ended")
}
