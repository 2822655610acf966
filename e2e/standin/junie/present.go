package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	commentary  = "commentary"
	finalAnswer = "final_answer"
	// shortCopy is how much of a command's output goes in content; rawOutput has it all.
	shortCopy = 2000
)

func textBlock(text string) object { return object{"type": "text", "text": text} }

func textContent(text string) object { return object{"type": "content", "content": textBlock(text)} }

func (s *session) chunk(messageID, phase, text string) { s.chunks(messageID, phase)(text) }

// chunks returns what sends each piece of one message. It encodes the rest of the frame once, so
// that a benchmark of a flood times the client and not this program.
func (s *session) chunks(messageID, phase string) func(text string) {
	fields := object{"content": textBlock("\x00"), "messageId": messageID}
	if phase != "" {
		fields["_meta"] = object{"codex": object{"phase": phase}, "junie": object{"version": 1, "phase": phase}}
	}
	before, after, _ := bytes.Cut(s.updateLine("agent_message_chunk", fields), []byte(`"\u0000"`))
	return func(text string) { s.show(slices.Concat(before, must(json.Marshal(text)), after)) }
}

// present shows one block of the session log to the client.
func (s *session) present(block gjson.Result, first bool) {
	kind := block.Get("kind").Str
	switch {
	case !flags.acp:
		printStep(block)
	case kind == "AgentThoughtBlockUpdatedEvent" || kind == "MarkdownBlockUpdatedEvent":
		s.chunk(block.Get("stepId").Str, commentary, block.Get("text").Str)
	default:
		if call := s.toolCall(block); call != nil && first {
			s.update("tool_call", call)
		} else if call != nil {
			s.update("tool_call_update", call)
		}
	}
}

// toolCall is the full snapshot of a block that ACP shows as a tool, else nil.
func (s *session) toolCall(block gjson.Result) object {
	status := map[string]string{"IN_PROGRESS": "in_progress", "COMPLETED": "completed"}[block.Get("status").Str]
	call := object{
		"toolCallId": block.Get("stepId").Str, "kind": "other", "status": cmp.Or(status, "failed"),
		"content": []object{}, "locations": []object{},
	}
	if details := block.Get("details").Str; details != "" {
		call["content"] = []object{textContent(details)}
	}
	switch block.Get("kind").Str {
	case "TerminalBlockUpdatedEvent":
		maps.Copy(call, s.commandFields(block))
	case "FileChangesBlockUpdatedEvent":
		change := block.Get("changes.0")
		name, verb := change.Get("afterRelativePath").Str, "Create "
		diff := object{"type": "diff", "path": s.abs(name), "newText": change.Get("afterContent.text").Str}
		if before := change.Get("beforeContent.text"); before.Exists() {
			diff["oldText"], verb = before.Str, "Edit "
		}
		call["kind"], call["title"] = "edit", verb+filepath.Base(name)
		call["content"], call["locations"] = append(call["content"].([]object), diff), []object{{"path": s.abs(name)}}
	case "ViewFilesBlockUpdatedEvent":
		name := block.Get("files.0.relativePath").Str
		call["kind"], call["title"], call["locations"] = "read", "Open "+name, []object{{"path": s.abs(name)}}
	case "ToolBlockUpdatedEvent":
		call["title"] = block.Get("text").Str
	case "McpBlockUpdatedEvent":
		call["title"], call["_meta"] = block.Get("toolName").Str, object{"is_mcp_tool_call": true}
	case "CustomAgentBlockUpdatedEvent":
		call["kind"], call["title"] = "think", "Subagent "+block.Get("name").Str
	case "ContextCompactionBlockUpdatedEvent":
		call["kind"], call["title"] = "think", "Context compaction"
		call["_meta"] = object{"contextCompaction": block.Get("compaction").Value()}
	default:
		return nil
	}
	return call
}

func (s *session) commandFields(block gjson.Result) object {
	command := block.Get("command").Str
	fields := object{"kind": "execute", "title": command, "rawInput": object{"command": command, "cwd": s.dir}}
	if output := block.Get("output"); output.Exists() {
		raw := object{"output": output.Str}
		if code := block.Get("exitCode"); code.Exists() {
			raw["exitCode"] = code.Int()
		}
		fields["rawOutput"] = raw
		if output.Str != "" {
			fields["content"] = []object{textContent(strings.ToValidUTF8(output.Str[:min(len(output.Str), shortCopy)], ""))}
		}
	}
	return fields
}

func (s *session) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.dir, path)
}

// printStep is a one-shot run's view of a block: only when it ends, with no id or status.
func printStep(block gjson.Result) {
	if block.Get("status").Str == "IN_PROGRESS" {
		return
	}
	details := block.Get("details").Str
	switch block.Get("kind").Str {
	case "TerminalBlockUpdatedEvent":
		printEvent("step", object{"name": block.Get("command").Str, "output": block.Get("output").Str})
	case "ViewFilesBlockUpdatedEvent":
		printEvent("step", object{"name": "Opened file", "details": block.Get("files.0.relativePath").Str + "\n" + details})
	case "FileChangesBlockUpdatedEvent":
		printEvent("step", object{"name": "Edited file", "details": block.Get("changes.0.afterRelativePath").Str + "\n" + details})
	case "McpBlockUpdatedEvent", "ToolBlockUpdatedEvent":
		printEvent("step", object{"name": cmp.Or(block.Get("toolName").Str, block.Get("text").Str), "details": details})
	}
}

func printEvent(kind string, fields object) {
	if flags.outputFormat == "json-stream" {
		fields["type"], fields["timestamp"] = kind, time.Now().UnixMilli()
		emit(jsonLine(fields))
	}
}
