// Package filestest writes Junie session files for tests and benchmarks.
package filestest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Start is the time of a log's first line unless it is given another.
const Start int64 = 1786898000000

// Fields are the members of a JSON object.
type Fields = map[string]any

// Log is an event log in the making. Each line is a second later than the last.
type Log struct {
	bytes.Buffer
	// Now is the time of the latest line.
	Now int64
	// Child, if set, is the id of the child agent that events come from.
	Child string
	// Calls are the records of the agent's state.
	Calls []Fields

	task string
}

// NewLog returns an empty log.
func NewLog() *Log { return &Log{Now: Start} }

func object(fields Fields) json.RawMessage {
	encoded, err := json.Marshal(fields)
	if err != nil {
		panic(err)
	}
	return encoded
}

func members(fields Fields) string {
	if len(fields) == 0 {
		return ""
	}
	encoded := object(fields)
	return "," + string(encoded[1:len(encoded)-1])
}

// Top adds a top-level event.
func (l *Log) Top(kind string, fields Fields) *Log {
	l.Now += 1000
	fmt.Fprintf(l, `{"kind":%q%s,"timestampMs":%d}`+"\n", kind, members(fields), l.Now)
	return l
}

// Event adds an agent's event.
func (l *Log) Event(kind string, fields Fields) *Log { return l.event(kind, fields, nil) }

func (l *Log) event(kind string, fields, beside Fields) *Log {
	l.Now += 1000
	agent := `{"kind":"MainAgent","id":"main","name":"main","type":"LINEAR"}`
	if l.Child != "" {
		agent = fmt.Sprintf(`{"kind":"CustomAgent","id":%q,"name":"child"}`, l.Child)
	}
	fmt.Fprintf(l, `{"kind":"SessionA2uxEvent","event":{"state":"IN_PROGRESS","agentEvent":{"kind":%q,"agent":%s%s}},"taskId":%q%s,"timestampMs":%d}`+"\n",
		kind, agent, members(fields), l.task, members(beside), l.Now)
	return l
}

// Prompt adds a user's message and starts its task. Other ids of the turn derive from id.
func (l *Log) Prompt(id, text string) *Log {
	l.task = "task-" + id
	return l.Top("UserPromptEvent", Fields{"requestId": "prompt-" + id, "prompt": text, "presentablePrompt": text}).
		Top("TaskStartedEvent", Fields{"taskId": l.task})
}

// Command adds a command as it starts and as it ends.
func (l *Log) Command(step, command, output string) *Log {
	return l.Event("TerminalBlockUpdatedEvent", Fields{"stepId": step, "status": "IN_PROGRESS", "command": command}).
		printed(step, "COMPLETED", command, output)
}

// Printing adds a command that is still running, with its output so far.
func (l *Log) Printing(step, command, output string) *Log {
	return l.printed(step, "IN_PROGRESS", command, output)
}

func (l *Log) printed(step, status, command, output string) *Log {
	return l.Event("TerminalBlockUpdatedEvent", Fields{"stepId": step, "status": status, "command": command, "output": output, "presentableOutput": output})
}

// Change is one element of a record's changes.
func Change(path, before, after string) Fields {
	change := Fields{}
	for side, text := range map[string]string{"before": before, "after": after} {
		if text != "" {
			change[side+"Content"], change[side+"RelativePath"] = Fields{"kind": "TextFileContent", "text": text}, path
		}
	}
	return change
}

// Usage adds one model call, which costs a millionth of a dollar for each input token.
func (l *Log) Usage(model string, input, output int) *Log {
	return l.Event("LlmResponseMetadataEvent", Fields{"modelUsage": []Fields{{
		"model": model, "cost": float64(input) / 1e6, "inputTokens": input, "cacheInputTokens": 0, "cacheCreateTokens": 0, "outputTokens": output,
	}}})
}

// Environment adds an environment record with one variable.
func (l *Log) Environment(name, value string) *Log {
	return l.Event("EnvironmentVariablesUpdatedEvent", Fields{"env": []Fields{{"key": name, "value": value}}})
}

// Call is one record of an agent's state.
func Call(step, tool string, arguments, result Fields) Fields {
	return Fields{"request": Fields{"toolCallId": Fields{"id": step, "name": tool}, "inputParams": Fields{"rawJsonObject": arguments}}, "result": result}
}

// State adds the agent's whole state, as JSON inside a string.
func (l *Log) State(calls []Fields) *Log {
	return l.Event("AgentStateUpdatedEvent", Fields{"blob": string(object(Fields{"lastAgentState": Fields{"observations": []Fields{{"records": calls}}}}))})
}

// Reply adds the result and ends the task.
func (l *Log) Reply(text string) *Log {
	return l.event("ResultBlockUpdatedEvent", Fields{"stepId": "result-" + l.task, "result": text, "errorCode": "Submit"}, Fields{"completion": Fields{"endedAtMs": l.Now}}).
		Top("TaskState", Fields{"state": "COMPLETED"})
}

// Turn adds a whole turn with one call of 100 input and 10 output tokens.
func (l *Log) Turn(id, prompt, reply string) *Log {
	return l.Prompt(id, prompt).Usage("gpt-5", 100, 10).Reply(reply)
}

// Save writes the log as a session of a Junie home, and adds it to the index. It returns the paths of the session's files.
func (l *Log) Save(t testing.TB, home, id, title, dir string) (paths []string) {
	t.Helper()
	paths = []string{filepath.Join(home, "sessions", id, "events.jsonl")}
	Write(t, paths[0], l.String())
	if len(l.Calls) > 0 {
		paths = append(paths, filepath.Join(home, "sessions", id, "state.json"))
		Write(t, paths[1], NewLog().State(l.Calls).String())
	}
	entry := Fields{"createdAt": Start, "updatedAt": l.Now, "projectDir": dir, "taskName": title}
	Append(t, filepath.Join(home, "sessions", "index.jsonl"), fmt.Sprintf(`{"sessionId":%q%s}`+"\n", id, members(entry)))
	return paths
}

// Write creates or replaces a file, with its folders.
func Write(t testing.TB, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// Append adds text to the end of a file.
func Append(t testing.TB, path, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(t, err)
	_, err = file.WriteString(text)
	require.NoError(t, err)
	require.NoError(t, file.Close())
}
