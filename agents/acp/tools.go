package acp

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"reins/internal/transcript"
	"reins/internal/workspace"
)

// A finished call is kept for later updates only if it is small and recent. Keeping all would hold a whole turn's output in memory.
const keptBytes, keptCalls = 64 << 10, 100

// toolCall is a call as its updates have built it so far.
type toolCall struct {
	item  transcript.Item
	input gjson.Result
	paths []string
	// edits is the diff content that item.Diffs was computed from.
	edits string
	// sealed calls take no more updates.
	sealed bool
}

type toolCalls struct {
	byID map[string]*toolCall
	// steered holds the commands that ran when a message joined the turn, and finished the latest calls to end.
	steered, finished []*toolCall
}

func (calls *toolCalls) markSteered() {
	for _, call := range calls.byID {
		if call.item.Command != "" && call.item.Status.Open() && !slices.Contains(calls.steered, call) {
			calls.steered = append(calls.steered, call)
		}
	}
}

func (calls *toolCalls) anyOpen() bool {
	for _, call := range calls.byID {
		if !call.sealed && call.item.Status.Open() {
			return true
		}
	}
	return false
}

// store replaces a call's state, and lets go of what need not be kept.
func (calls *toolCalls) store(call *toolCall, state toolCall) {
	wasOpen := call.item.Status.Open()
	switch *call = state; {
	case state.item.Status.Open():
	case len(state.item.Output)+len(state.edits)+len(state.input.Raw) > keptBytes:
		*call = toolCall{sealed: true}
	case wasOpen:
		if calls.finished = append(calls.finished, call); len(calls.finished) > keptCalls {
			*calls.finished[0], calls.finished = toolCall{sealed: true}, calls.finished[1:]
		}
	}
}

// find returns the call with an id, making it if it is new. A command that the agent
// dropped on being steered, and now runs again, takes over its card.
func (calls *toolCalls) find(id, command string) *toolCall {
	if call, known := calls.byID[id]; known {
		return call
	}
	call := &toolCall{item: transcript.Item{ID: id, Kind: transcript.Tool, Status: transcript.Running, Action: transcript.Other}}
	for _, dropped := range calls.steered {
		if !dropped.sealed && dropped.item.Command == command && dropped.item.Status != transcript.Done {
			call.item.ID, dropped.sealed = dropped.item.ID, true
			break
		}
	}
	if calls.byID == nil {
		calls.byID = map[string]*toolCall{}
	}
	calls.byID[id] = call
	return call
}

// mergeTool applies an update, which may be partial, a repeat, or for a call never announced.
func (s *Session) mergeTool(update gjson.Result, parent string) (merged toolCall, changed bool) {
	var stored *toolCall
	s.locked(func() {
		stored = s.tools.find(parent+update.Get("toolCallId").Str, commandOf(update.Get("rawInput")))
		merged = *stored
	})
	if merged.sealed {
		return merged, false
	}
	before := merged.item
	merged.item.Parent = parent
	merged.apply(update, s.Launch.Dir)
	s.dialect.Tool(&merged.item, update)
	s.locked(func() {
		s.ranCommand = s.ranCommand || merged.item.Action == transcript.Execute
		s.tools.store(stored, merged)
	})
	return merged, !reflect.DeepEqual(before, merged.item)
}

func (call *toolCall) apply(update gjson.Result, dir string) {
	item := &call.item
	item.Title = strings.Clone(cmp.Or(update.Get("title").Str, item.Title))
	item.Action = transcript.Action(strings.Clone(cmp.Or(update.Get("kind").Str, string(item.Action))))
	switch update.Get("status").Str {
	case "completed":
		item.Status = transcript.Done
	case "failed":
		item.Status = transcript.Failed
	}
	if input := update.Get("rawInput"); len(input.Raw) > len("{}") && input.IsObject() {
		call.input = gjson.Parse(strings.Clone(input.Raw))
	}
	for _, path := range update.Get(`[locations.#.path,content.#(type=="diff")#.path].@flatten`).Array() {
		if path.Str != "" && !slices.Contains(call.paths, path.Str) {
			call.paths = append(call.paths, strings.Clone(path.Str))
		}
	}
	if edits := update.Get(`content.#(type=="diff")#`); edits.Get("#").Int() > 0 && edits.Raw != call.edits {
		call.edits, item.Diffs = edits.Raw, diffsOf(edits, dir)
	}
	var command string
	if item.Command, item.Input = "", ""; item.Action == transcript.Execute {
		command = commandOf(call.input)
		item.Command = cmp.Or(command, item.Title)
	}
	if command == "" && item.Diffs == nil {
		item.Input = call.input.Raw
	}
	call.applyOutput(update)
}

// dir is where a command would run, if the agent says.
func (call *toolCall) dir() string {
	return cmp.Or(call.input.Get("cwd").Str, call.input.Get("workdir").Str)
}

func (call *toolCall) applyOutput(update gjson.Result) {
	var texts []string
	for _, block := range update.Get(`content.#(type=="content")#.content`).Array() {
		texts = append(texts, textOf(block))
	}
	// The content can be a shortened copy of a command's output.
	raw := update.Get("rawOutput")
	call.item.Output = cmp.Or(raw.Get("output").Str, strings.Join(texts, "\n"), raw.Str, raw.Get("message").Str, call.item.Output)
	if code := raw.Get("exitCode"); code.Type == gjson.Number {
		call.item.ExitCode = new(int(code.Int()))
	}
}

// commandOf reads a command given as a line, as a list of words, or as either with a list of arguments.
func commandOf(input gjson.Result) string {
	command, arguments := input.Get("command"), input.Get("args").Array()
	var words []string
	if command.IsArray() {
		arguments = append(command.Array(), arguments...)
	} else if words = []string{command.Str}; command.Str == "" {
		return ""
	}
	for _, word := range arguments {
		quoted, err := syntax.Quote(word.String(), syntax.LangBash)
		if err != nil {
			return input.Raw
		}
		words = append(words, quoted)
	}
	return strings.Join(words, " ")
}

func diffsOf(edits gjson.Result, dir string) (diffs []workspace.Diff) {
	for _, edit := range edits.Array() {
		path := edit.Get("path").Str
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		diff := workspace.CompareEdit(path, edit.Get("oldText").Str, edit.Get("newText").Str)
		if relative, inside := workspace.Within(dir, path); inside {
			diff.Path = relative
		}
		diffs = append(diffs, diff)
	}
	return diffs
}

// peekTool returns a call as a permission request describes it, and leaves its card alone.
func (s *Session) peekTool(described gjson.Result, parent string) toolCall {
	call := toolCall{item: transcript.Item{Action: transcript.Other}}
	s.locked(func() {
		if known, ok := s.tools.byID[parent+described.Get("toolCallId").Str]; ok && !known.sealed {
			call = *known
		}
	})
	call.paths = slices.Clone(call.paths)
	call.apply(described, s.Launch.Dir)
	return call
}
