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

// keptBytes is the largest finished call that is kept for later updates. Keeping
// larger ones would hold a whole turn's output in memory.
const keptBytes = 64 << 10

// toolCall is a call as its updates have built it so far.
type toolCall struct {
	item  transcript.Item
	input gjson.Result
	paths []string
	// edits is the diff content that item.Diffs was computed from.
	edits string
	// steered is set if a message joined the turn while this command ran.
	steered bool
	// sealed calls take no more updates.
	sealed bool
}

type toolCalls struct{ byID map[string]*toolCall }

func (calls *toolCalls) markSteered() {
	for _, call := range calls.byID {
		call.steered = call.steered || call.item.Command != "" && call.item.Status.Open()
	}
}

// find returns the call with an id, making it if it is new. A command that the agent
// dropped on being steered, and now runs again, takes over its card.
func (calls *toolCalls) find(id, command string) *toolCall {
	if call, known := calls.byID[id]; known {
		return call
	}
	call := &toolCall{item: transcript.Item{ID: id, Kind: transcript.Tool, Status: transcript.Running, Action: transcript.Other}}
	for _, dropped := range calls.byID {
		if dropped.steered && !dropped.sealed && dropped.item.Command == command && dropped.item.Status != transcript.Done {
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
		merged.steered = stored.steered
		if *stored = merged; !merged.item.Status.Open() && len(merged.item.Output)+len(merged.edits)+len(merged.input.Raw) > keptBytes {
			*stored = toolCall{sealed: true}
		}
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
	if item.Command, item.Input = "", ""; item.Action == transcript.Execute {
		item.Command = cmp.Or(commandOf(call.input), item.Title)
	} else if item.Diffs == nil {
		item.Input = call.input.Raw
	}
	call.applyOutput(update)
}

func (call *toolCall) applyOutput(update gjson.Result) {
	var texts []string
	for _, text := range update.Get(`content.#(type=="content")#.content.text`).Array() {
		texts = append(texts, text.Str)
	}
	// The content can be a shortened copy of a command's output.
	raw := update.Get("rawOutput")
	call.item.Output = cmp.Or(raw.Get("output").Str, strings.Join(texts, "\n"), raw.Str, raw.Get("message").Str, call.item.Output)
	if code := raw.Get("exitCode"); code.Type == gjson.Number {
		call.item.ExitCode = new(int(code.Int()))
	}
}

func commandOf(input gjson.Result) string {
	command := input.Get("command")
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		quoted, err := syntax.Quote(word.String(), syntax.LangBash)
		if err != nil {
			return command.Raw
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
