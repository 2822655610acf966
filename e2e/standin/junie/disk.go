package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
)

func newID() string { return uuid.NewString() }

func datedID(prefix string) string {
	return prefix + time.Now().Format("-060102-150405-") + strings.ToLower(rand.Text()[:4])
}

// createSession leaves what Junie leaves before any prompt: no log, no index line.
func createSession() string {
	id := datedID("session")
	appendFile(inHome("sessions", id, "transcript.md"), []byte("# Session transcript\n"))
	return id
}

func eventsFile(id string) string { return inHome("sessions", id, "events.jsonl") }

func readLines(path string) []gjson.Result {
	data, _ := os.ReadFile(path)
	var lines []gjson.Result
	for line := range bytes.Lines(data) {
		lines = append(lines, gjson.ParseBytes(line))
	}
	return lines
}

type indexEntry struct {
	SessionID  string `json:"sessionId"`
	CreatedAt  int64  `json:"createdAt"`
	UpdatedAt  int64  `json:"updatedAt"`
	ProjectDir string `json:"projectDir"`
	TaskName   string `json:"taskName"`
}

func indexed() map[string]indexEntry {
	entries := map[string]indexEntry{}
	for _, line := range readLines(inHome("sessions", "index.jsonl")) {
		id := line.Get("sessionId").Str
		entries[id] = indexEntry{
			id, line.Get("createdAt").Int(), line.Get("updatedAt").Int(), line.Get("projectDir").Str, line.Get("taskName").Str,
		}
	}
	return entries
}

// touchIndex appends, so an id repeats as it does in Junie's own index.
func touchIndex(id, dir, taskName string) (title string) {
	now, old := time.Now().UnixMilli(), indexed()[id]
	entry := indexEntry{id, cmp.Or(old.CreatedAt, now), now, dir, cmp.Or(old.TaskName, taskName)}
	appendFile(inHome("sessions", "index.jsonl"), jsonLine(entry))
	return entry.TaskName
}

func listSessions(dir string) []object {
	list := []object{}
	for _, entry := range indexed() {
		if dir == "" || entry.ProjectDir == dir {
			updated := time.UnixMilli(entry.UpdatedAt).UTC().Format(time.RFC3339)
			list = append(list, object{"sessionId": entry.SessionID, "cwd": entry.ProjectDir, "title": entry.TaskName, "updatedAt": updated})
		}
	}
	return list
}

func forkSession(parent string) string {
	id, entry := createSession(), indexed()[parent]
	appendFile(eventsFile(id), must(os.ReadFile(eventsFile(parent))))
	replaceFile(inHome("sessions", id, "session_metadata.json"), jsonLine(object{"forkedFrom": parent}))
	touchIndex(id, entry.ProjectDir, entry.TaskName)
	return id
}

func (s *session) restorable() bool {
	_, err := os.Stat(inHome("sessions", s.id, "transcript.md"))
	entry, prompted := indexed()[s.id]
	return prompted && entry.ProjectDir == s.dir || !prompted && err == nil
}

func (s *session) log(kind string, fields object) {
	if on("NO_LOG") {
		return
	}
	fields["kind"], fields["timestampMs"] = kind, time.Now().UnixMilli()
	appendFile(eventsFile(s.id), jsonLine(fields))
}

// replay sends the conversation as updates: each step at its first place, with its last content.
func (s *session) replay() {
	var entries []gjson.Result
	places := map[string]int{}
	for _, line := range readLines(eventsFile(s.id)) {
		event := line.Get("event.agentEvent")
		step := event.Get("stepId").Str
		switch place, seen := places[step]; {
		case line.Get("kind").Str == "UserPromptEvent":
			entries = append(entries, line)
		case seen:
			entries[place] = event
		case step != "":
			places[step] = len(entries)
			entries = append(entries, event)
		}
	}
	for _, entry := range entries {
		switch entry.Get("kind").Str {
		case "UserPromptEvent":
			s.update("user_message_chunk", object{"content": textBlock(entry.Get("presentablePrompt").Str), "messageId": newID()})
		case "ResultBlockUpdatedEvent":
			s.chunk(newID(), finalAnswer, entry.Get("result").Str+"\n\n")
		default:
			s.present(entry, true)
		}
	}
}

// promptsFile is the stand-in's memory: one-shot runs leave no prompt in the log.
func (s *session) promptsFile() string { return inHome("sessions", s.id, "standin-prompts.jsonl") }

func (s *session) earlierPrompts() []string {
	var prompts []string
	lines := readLines(eventsFile(s.id))
	for _, line := range slices.Concat(lines, readLines(s.promptsFile())) {
		if line.Get("kind").Str == "UserPromptEvent" {
			prompts = append(prompts, line.Get("prompt").Str)
		}
	}
	return prompts
}
