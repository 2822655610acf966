package acp

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/transcript"
)

func (s *Session) notified(method string, params gjson.Result) {
	switch method {
	case "session/update":
		update, parent := params.Get("update"), s.parentOf(params)
		kind := update.Get("sessionUpdate").Str
		s.locked(func() { s.heard = time.Now() })
		if parent == "" && s.takeState(kind, update) {
			return
		}
		// Before the first prompt, content is the playback of an earlier conversation.
		var live bool
		s.locked(func() {
			if live = s.prompted || s.replay; s.turn != nil && parent == "" {
				s.turn.followCursor(kind, update)
			}
		})
		if live && !s.dialect.Update(update, parent) {
			s.takeContent(kind, update, parent)
		}
	case "$/cancel_request":
		s.Emit(agents.Withdrawn{ID: params.Get("requestId").Raw})
	default:
		s.dialect.Notified(method, params)
	}
}

// parentOf returns the id of the child agent that a frame comes from, if any.
func (s *Session) parentOf(params gjson.Result) string {
	if len(s.children) == 0 {
		return ""
	}
	return s.children[params.Get("sessionId").Str].ID
}

// takeState handles the updates that describe the session, and reports whether this was one.
func (s *Session) takeState(kind string, update gjson.Result) bool {
	switch kind {
	case "config_option_update":
		s.takeOptions(update)
	case "current_mode_update":
		s.NoteOption(ModeOption, update.Get("currentModeId").Str)
	case "available_commands_update":
		commands := []agents.Command{}
		for _, command := range update.Get("availableCommands").Array() {
			const describedBytes = 120 // one line of the slash menu
			commands = append(commands, agents.Command{
				Name: command.Get("name").Str, Hint: command.Get("input.hint").Str,
				Description: transcript.Head(command.Get("description").Str, describedBytes),
			})
		}
		s.locked(func() { s.commands = commands })
		s.announce()
	case "usage_update":
		s.takeUsage(update)
	case "state_update":
		s.locked(func() {
			if s.turn != nil && s.turn.markIdle != nil && update.Get("state").Str == "idle" {
				s.turn.markIdle()
			}
		})
	default:
		return false
	}
	return true
}

func (s *Session) takeContent(kind string, update gjson.Result, parent string) {
	switch kind {
	case "agent_message_chunk":
		s.Emit(ChunkOf(update, transcript.Reply, parent))
	case "agent_thought_chunk":
		s.Emit(ChunkOf(update, transcript.Thought, parent))
	case "user_message_chunk":
		if s.replay {
			s.Emit(ChunkOf(update, transcript.User, parent))
		}
	case "tool_call", "tool_call_update":
		if call, changed := s.mergeTool(update, parent); changed {
			s.Emit(agents.Shown{Item: call.item, Dir: call.dir(), Paths: call.paths})
		}
	case "subagent_spawned", "subagent_state_update":
		s.takeChild(update, parent)
	}
	if parent == "" {
		s.takeProgress(kind, update)
	}
}

func (s *Session) takeProgress(kind string, update gjson.Result) {
	switch kind {
	case "plan":
		s.Emit(StepsOf(update.Get("entries")))
	case "session_info_update":
		var prefaced bool
		if s.locked(func() { prefaced = s.prefaced }); !prefaced && update.Get("title").Str != "" {
			s.Emit(agents.Titled{Title: update.Get("title").Str})
		}
	case "compaction_update":
		switch id := update.Get("compactionId").Str; update.Get("status").Str {
		case "completed":
			s.Emit(agents.Compacted(id))
		case "failed":
			s.Emit(agents.Notice(id, strings.TrimSpace("The context could not be compacted. "+update.Get("error").Str)))
		}
	}
}

func (s *Session) takeChild(update gjson.Result, parent string) {
	session := update.Get("subagentSessionId").Str
	child, known := s.children[session]
	if !known {
		child = transcript.Item{
			ID: "child:" + session, Kind: transcript.Tool, Action: transcript.Delegate, Status: transcript.Running,
			Title: update.Get("name").Str, Text: update.Get("task").Str, Parent: parent,
		}
	}
	switch update.Get("state").Str {
	case "completed":
		child.Status = transcript.Done
	case "failed":
		child.Status = transcript.Failed
	case "cancelled", "disconnected":
		child.Status = transcript.Interrupted
	}
	s.children[session] = child
	s.Emit(agents.Shown{Item: child})
}

// ChunkOf reads a message or thought chunk.
func ChunkOf(update gjson.Result, kind transcript.Kind, parent string) agents.Chunk {
	return agents.Chunk{ID: update.Get("messageId").Str, Kind: kind, Text: strings.ToValidUTF8(textOf(update.Get("content")), "\uFFFD"), Parent: parent}
}

// textOf returns a content block as text. One that has none is named, so that nothing goes missing unnoticed.
func textOf(block gjson.Result) string {
	if text := block.Get("text"); text.Exists() {
		return text.Str
	}
	switch kind := block.Get("type").Str; kind {
	case "resource":
		return cmp.Or(block.Get("resource.text").Str, "["+block.Get("resource.uri").Str+"]")
	case "resource_link":
		return "[" + block.Get("uri").Str + "]"
	case "image", "audio":
		return "[" + kind + "]"
	}
	return ""
}

// StepsOf reads a list of plan entries.
func StepsOf(entries gjson.Result) agents.Steps {
	var steps agents.Steps
	for _, entry := range entries.Array() {
		step := agents.Step{Text: entry.Get("content").Str, Status: transcript.Pending}
		switch entry.Get("status").Str {
		case "in_progress":
			step.Status = transcript.Running
		case "completed":
			step.Status = transcript.Done
		}
		steps = append(steps, step)
	}
	return steps
}
