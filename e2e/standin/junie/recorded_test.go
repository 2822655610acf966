package main

import (
	"bufio"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// samples holds output of the real Junie, which is not ours to ship.
const samples = "../../../../shared/junie/samples"

func TestMain(m *testing.M) {
	if os.Getenv("BE_JUNIE") != "" {
		main()
		return
	}
	m.Run()
}

func recorded(t *testing.T, names ...string) []gjson.Result {
	var lines []gjson.Result
	for _, name := range names {
		if !exists(filepath.Join(samples, name)) {
			t.Skip("no recordings of the real Junie")
		}
		lines = append(lines, readLines(filepath.Join(samples, name))...)
	}
	return lines
}

func standIn(t *testing.T, args ...string) *exec.Cmd {
	t.Setenv("JUNIE_HOME", t.TempDir())
	cmd := exec.Command(must(os.Executable()), args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "BE_JUNIE=1")
	return cmd
}

// converse plays prompts over ACP, and returns the frames of those turns and the session's log.
func converse(t *testing.T, prompts ...string) (frames, events []gjson.Result) {
	cmd := standIn(t, "--acp=true", "--brave")
	stdin, stdout := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	require.NoError(t, cmd.Start())
	write := func(message object) { must(stdin.Write(jsonLine(message))) }
	ask := func(method string, params object) gjson.Result {
		write(object{"id": 0, "method": method, "params": params})
		for {
			line := gjson.Parse(must(stdout.ReadString('\n')))
			frames = append(frames, line)
			if line.Get("params.update.content.text").Str == "cancel me" {
				write(object{"method": "session/cancel", "params": params})
			}
			if line.Get("result").Exists() {
				return line.Get("result")
			}
		}
	}
	ask("initialize", object{"clientCapabilities": object{"_meta": air(object{"capabilities": []string{"sessionFailure"}})}})
	id := ask("session/new", object{"cwd": cmd.Dir}).Get("sessionId").Str
	frames = nil
	for _, prompt := range prompts {
		ask("session/prompt", object{"sessionId": id, "prompt": []object{textBlock(prompt)}})
	}
	require.NoError(t, stdin.Close())
	must(io.ReadAll(stdout))
	require.NoError(t, cmd.Wait())
	return frames, readLines(eventsFile(id))
}

// shapes maps each kind of line to the paths in it, with their JSON types.
func shapes(lines []gjson.Result, kindOf func(gjson.Result) string) map[string][]string {
	found := map[string]map[string]bool{}
	var walk func(kind, path string, value gjson.Result)
	walk = func(kind, path string, value gjson.Result) {
		if value.Type != gjson.JSON {
			found[kind][path+":"+strings.Replace(value.Type.String(), "False", "True", 1)] = true
			return
		}
		for key, inner := range value.ForEach {
			walk(kind, path+"/"+key.Str, inner)
		}
	}
	for _, line := range lines {
		kind := kindOf(line)
		if found[kind] == nil {
			found[kind] = map[string]bool{}
		}
		walk(kind, "", line)
	}
	result := map[string][]string{}
	for kind, paths := range found {
		result[kind] = slices.Sorted(maps.Keys(paths))
	}
	return result
}

func TestFramesHaveTheRecordedShapes(t *testing.T) {
	kindOf := func(frame gjson.Result) string {
		update := frame.Get("params.update")
		return strings.Join([]string{
			update.Get("sessionUpdate").Str, update.Get("kind").Str, update.Get("status").Str,
			update.Get("_meta.junie.phase").Str, frame.Get("result.stopReason").Str,
		}, " ")
	}
	// Some recordings were saved without the envelope, and some fields are optional.
	optional := func(path string) bool {
		return path == "/type:String" || path == "/jsonrpc:String" ||
			strings.Contains(path, "/sessionFailure/details") || strings.Contains(path, "/sessionFailure/actions")
	}
	want := shapes(recorded(t, "acp/tool-lifecycle.ndjson", "acp/cancelled-turn.ndjson", "acp/failure-frames.ndjson"), kindOf)
	frames, _ := converse(t,
		"think So\nrun false\nrun echo done\nwrite result.txt DONE\nsay Done", "think cancel me\nhang", "fail Status 503")
	got := shapes(frames, kindOf)
	for kind, paths := range want {
		require.ElementsMatch(t, slices.DeleteFunc(paths, optional), slices.DeleteFunc(got[kind], optional), kind)
	}
}

func TestOneShotEventsHaveTheRecordedShapes(t *testing.T) {
	kindOf := func(line gjson.Result) string { return line.Get("type").Str }
	want := shapes(recorded(t, "oneshot/command.stdout.jsonl"), kindOf)
	cmd := standIn(t, "--input-format=json", "--output-format=json-stream")
	cmd.Stdin = strings.NewReader(`{"task":"run echo hi\nsay Done"}`)
	got := gjson.ParseBytes(slices.Concat([]byte("["), must(cmd.Output()), []byte("]"))).Array()
	require.Equal(t, want, shapes(got, kindOf))
}

func TestSessionLogInventsNoFields(t *testing.T) {
	kindOf := func(line gjson.Result) string { return line.Get("kind").Str + line.Get("event.agentEvent.kind").Str }
	want := shapes(recorded(t, "home/sessions/session-260816-220304-lrfz/events.jsonl", "excerpts/no-subscription.events.jsonl"), kindOf)
	_, events := converse(t, "think So\nrun echo done\nwrite a.txt one\nedit a.txt one => two\nsay Done", "fail No")
	// Junie logs a command's exit code only sometimes, and never in this recording.
	const terminal = "SessionA2uxEventTerminalBlockUpdatedEvent"
	want[terminal] = append(want[terminal], "/event/agentEvent/exitCode:Number")
	compared := 0
	for kind, paths := range shapes(events, kindOf) {
		if want[kind] != nil {
			require.Subset(t, want[kind], paths, kind)
			compared++
		}
	}
	require.Greater(t, compared, 10)
}
