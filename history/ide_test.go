package history_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/agents/junie/files/ide"
	"reins/internal/api"
)

const uuid = "0b9f6a3e-1c2d-4e5f-8a7b-9c0d1e2f3a4b"

// chain writes the files of an IDE chain.
type chain struct {
	*world
	store string
}

// newChain starts a chain in the cache of the project /project, whose path Java hashes to ffe7880a.
func newChain(w *world, version string) chain {
	c := chain{w, filepath.Join(ide.CacheRoot(w.env), version, "projects", "project.ffe7880a", "matterhorn", ".matterhorn")}
	c.write("issues/chain-"+uuid+".json", fields{"id": fields{"id": uuid}, "name": "In the IDE", "created": "2026-03-01T10:00:00.5Z", "state": "Done"})
	return c
}

func (c chain) write(path string, documents ...fields) {
	var text strings.Builder
	for _, document := range documents {
		require.NoError(c.t, json.NewEncoder(&text).Encode(document))
	}
	filestest.Write(c.t, filepath.Join(c.store, path), text.String())
}

func (c chain) task(n int, prompt string, task fields) {
	task["artifactPath"], task["context"] = fmt.Sprint(uuid, " ", n), fields{"description": prompt}
	task["created"] = time.Date(2026, 3, 1, 10, n, 0, 0, time.UTC)
	c.write(fmt.Sprintf("issues/chain-%s/task-%d.json", uuid, n), task)
}

func observing(observations ...fields) fields {
	return fields{"finalAgentState": fields{"observations": observations, "environmentVariables": fields{"A": "only-in-the-environment"}}}
}

func said(kind, content string) fields {
	return fields{"element": fields{"kind": kind, "content": content}}
}

func answer(id, tool string, input fields) fields {
	return fields{"assistantRequest": fields{"answerChoiceId": id, "usage": fields{"inputTokens": 10}, "toolUses": []fields{{"id": id, "name": tool, "input": input}}}}
}

func TestEveryFormOfIDETask(t *testing.T) {
	w := newWorld(t)
	stale := newChain(w, "GoLand2025.3")
	require.NoError(t, os.Chtimes(filepath.Join(stale.store, "issues", "chain-"+uuid+".json"), time.Time{}, time.Unix(1, 0)))
	c := newChain(w, "GoLand2026.1")

	older := observing(said("Assistant", "<THOUGHT>look</THOUGHT><COMMAND>git commit -m x</COMMAND>"), said("User", "[main abcdef1] x"),
		said("Assistant", "<THOUGHT>All done</THOUGHT><COMMAND>submit</COMMAND>"))
	older["patch"], older["plan"] = "--- a/a.go\n+++ b/a.go\n@@ -3,2 +3,2 @@\n same\n--- old\n+new\n", []fields{{"description": "Edit", "status": "DONE"}}
	c.task(0, "older", older)
	c.write("events/"+uuid+" 0-events.jsonl", fields{"event": fields{"type": "LlmResponseEvent", "answer": fields{
		"llm": fields{"name": "claude-sonnet-4", "capabilities": fields{"inputPrice": 3}}, "usage": fields{"inputTokens": 1000000},
	}}})
	c.write(uuid+" 0/step_00.swe_next", fields{"statistics": fields{"inputTokens": 1000000, "cost": 3}})

	first := answer("a", "bash", fields{"command": "ls"})
	c.task(1, "newer", observing(first))
	c.task(2, "repeats", observing(first, answer("b", "answer", fields{"full_answer": "Because"})))
	c.task(3, "steps", fields{"finalAgentState": nil})
	c.write(uuid+" 3/step_01.swe_next", fields{"statistics": fields{"cacheCreateInputTokens": 5, "cost": 0.5}, "content": fields{
		"actionRequest": fields{"name": "open", "arguments": "a.go"}, "actionResult": fields{"content": "package a"},
	}})
	c.task(10, "notes", fields{})
	c.write("issues/chain-"+uuid+"/task-10/steps/step-1.json", fields{"type": "ChatResponse", "description": "Noted"})
	w.session("unrelated", filestest.NewLog().Prompt("1", "older"))

	require.Contains(t, reasons(w.importAll()), "a later copy of this chain")
	id := "chain-" + uuid
	require.Equal(t, []string{
		"user:older", "plan:- [x] Edit", "thought:look", "tool:git commit -m x", "tool:Changes of this task", "reply:All done",
		"user:newer", "tool:ls", "user:repeats", "reply:Because", "user:steps", "tool:open a.go", "user:notes", "reply:Noted",
	}, w.texts(id))
	items, detail := w.items(id), w.detail(id)
	require.Equal(t, [2]int{1, 1}, [2]int{items[4].Diffs[0].Added, items[4].Diffs[0].Removed})
	require.Equal(t, []any{"package a", items[10].At}, []any{items[11].Output, items[11].At})
	require.Equal(t, []any{api.SourceIDE, "In the IDE", "/project", false, ""}, []any{detail.Source, detail.Title, detail.Dir, detail.Migrated, detail.Resume})
	require.Equal(t, []any{int64(1000020), int64(5), 3.5, "abcdef1"}, []any{detail.Usage.Input, detail.Usage.CacheWrite, detail.Usage.Cost, detail.Commits[0].Hash})
	require.False(t, w.holds("only-in-the-environment"))
	require.Equal(t, 2, w.importAll().Unchanged)

	filestest.Write(t, filepath.Join(c.store, "issues", id, "task-1.json"), `{"context":`)
	require.Contains(t, reasons(w.importAll()), "the archive keeps what it had")
	require.Equal(t, items, w.items(id))
}

func TestAStepThatLaterTasksRepeatIsShownAndKeptOnce(t *testing.T) {
	w := newWorld(t)
	c := newChain(w, "IDE")
	run := func(command string) fields { return answer(command, "bash", fields{"command": command}) }
	older := said("Assistant", "<COMMAND>make</COMMAND>")
	c.task(0, "one", observing(run("first"), older))
	// Neither a damaged task nor the events beside a task show a step, so the next task must.
	damaged, err := json.Marshal(observing(run("first"), run("damaged")))
	require.NoError(t, err)
	filestest.Write(t, filepath.Join(c.store, "issues", "chain-"+uuid, "task-1.json"), string(damaged[:len(damaged)-3]))
	c.task(2, "two", fields{"finalAgentState": nil})
	c.write("events/"+uuid+" 2-events.jsonl", fields{"event": fields{"type": "AgentStateUpdatedEvent", "state": fields{"observations": []fields{run("first"), run("stopped")}}}})
	c.task(3, "three", observing(run("first"), run("damaged"), run("stopped"), older))

	for _, reread := range []bool{false, true} {
		w.importWith(api.ImportRequest{Reread: reread})
		require.Equal(t, []string{"user:one", "tool:first", "tool:make", "user:two", "user:three", "tool:damaged", "tool:stopped", "tool:make"}, w.texts("chain-"+uuid))
		require.Equal(t, 1, strings.Count(w.stored(), `"answerChoiceId":"first"`))
		require.NoError(t, os.RemoveAll(c.store))
	}
}

func TestALongChainIsWholeAfterAnInterruptedImport(t *testing.T) {
	const tasks = 8
	// i imports, c is an import that is cut off, and r a reread that is. d damages a task, x removes the chain and h the home.
	for _, steps := range []string{"cx", "dc", "irh", "ixhr"} {
		t.Run(steps, func(t *testing.T) {
			w, id, log := newWorld(t), "chain-"+uuid, filestest.NewLog()
			c := newChain(w, "IDE")
			var want []string
			for n := range tasks {
				prompt := fmt.Sprint("task ", n)
				c.task(n, prompt, observing(answer(prompt, "bash", fields{"command": "make"}), said("User", strings.Repeat("output ", 150_000))))
				log.Turn(prompt, prompt, "copied")
				want = append(want, "user:"+prompt, "tool:make")
			}
			w.session(uuid, log.Turn("last", "in the terminal", "done"))
			for _, step := range steps {
				switch step {
				case 'i':
					w.importAll()
				case 'd':
					filestest.Write(t, filepath.Join(c.store, "issues", id, "task-9.json"), `{"context":`)
				case 'x':
					require.NoError(t, os.RemoveAll(c.store))
				case 'h':
					require.NoError(t, os.RemoveAll(w.home))
				default:
					require.NoError(t, w.DB.Exec(t.Context(), "CREATE TEMP TRIGGER full BEFORE INSERT ON main.items WHEN new.id = 'ide-13' BEGIN SELECT raise(ABORT, 'no room'); END"))
					_, err := w.Import(t.Context(), api.ImportRequest{Reread: step == 'r'})
					require.ErrorContains(t, err, "no room")
					require.NotEmpty(t, w.items(id))
					require.Less(t, len(w.items(id)), len(want), "no transaction holds the whole chain")
					require.NoError(t, w.DB.Exec(t.Context(), "DROP TRIGGER full"))
				}
			}
			w.importAll()
			require.Equal(t, append(want, "user:in the terminal", "reply:done"), w.texts(id))
			require.Equal(t, 10*tasks+100, w.inputTokens())
		})
	}
}

func TestATasksFileIsTakenAsItIsWritten(t *testing.T) {
	w, id := newWorld(t), "chain-"+uuid
	c := newChain(w, "IDE")
	const step = `{"assistantRequest": {"answerChoiceId": "a", "toolUses": [{"name": "create", "input": {"text": "List<Widget> &&bravo"}}]}}`
	for n, observations := range []string{step, "\r\n  " + step + " ,\r\n  " + step, step + ",\x00\x00" + step} {
		filestest.Write(t, filepath.Join(c.store, "issues", id, fmt.Sprint("task-", n, ".json")), `{"finalAgentState": {"observations": [`+observations+"]}}")
	}
	report := w.importAll()
	require.Len(t, report.Skips, 1)
	require.Contains(t, reasons(report), "task-2.json is damaged")
	require.Len(t, w.items(id), 1)
	require.Contains(t, w.items(id)[0].Input, "List<Widget> &&bravo")
	require.Equal(t, []string{id}, w.found("bravo"))
}

func TestAChatTaskWithOnlyEventsIsImported(t *testing.T) {
	w := newWorld(t)
	c := chain{w, filepath.Join(w.dir, "copied", ".matterhorn")}
	w.env = w.env.With("REINS_JUNIE_IDE_ROOTS=" + filepath.Dir(c.store))
	state := fields{"issue": fields{"description": "Why?"}, "observations": []fields{said("Assistant", "Because")}}
	c.write("events/"+uuid+" 0-events.jsonl", fields{"event": fields{"type": "AgentStateUpdatedEvent", "state": state}, "timestampMs": filestest.Start})
	w.importAll()
	require.Equal(t, []string{"user:Why?", "reply:Because"}, w.texts("chain-"+uuid))
}

func TestAMigratedChainIsOneConversation(t *testing.T) {
	for name, steps := range map[string]string{"together": "cs-", "chain first": "c-s-", "session first": "s-c-", "chain gone": "c-xs-"} {
		t.Run(name, func(t *testing.T) {
			w, id := newWorld(t), "chain-"+uuid
			log := filestest.NewLog().Turn("copy", "in the IDE", "copied").Turn("2", "in the terminal", "second")
			for _, step := range steps {
				switch step {
				case 'c':
					newChain(w, "IDE").task(0, "in the IDE", observing(answer("a", "answer", fields{"text": "first"})))
				case 's':
					w.session(uuid, log)
				case 'x':
					require.NoError(t, os.RemoveAll(ide.CacheRoot(w.env)))
				default:
					w.importAll()
				}
			}
			w.session(uuid, log.Turn("3", "again", "third"))
			w.session("fork", log)
			filestest.Write(t, w.file("fork", "session_metadata.json"), `{"forkedFrom":"`+uuid+`"}`)
			for _, reread := range []bool{false, true} {
				w.importWith(api.ImportRequest{Reread: reread})
				require.Equal(t, []string{"user:in the IDE", "reply:first", "user:in the terminal", "reply:second", "user:again", "reply:third"}, w.texts(id))
				require.Equal(t, 210, w.inputTokens())
				for _, source := range []string{"", api.SourceCLI, api.SourceIDE} {
					require.Equal(t, []string{id}, w.ids(api.HistoryQuery{HistoryFilter: api.HistoryFilter{Source: source}}))
				}
				require.True(t, w.detail(id).Migrated)
				require.Equal(t, id, w.detail("fork").ForkedFrom)
				require.NoError(t, os.RemoveAll(w.home))
			}
		})
	}
}
