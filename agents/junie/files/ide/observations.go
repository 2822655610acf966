package ide

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"reins/agents/junie/files"
	"reins/internal/transcript"
)

// addObservation adds one entry of an agent state, in the newer format or the older.
// The present task's items start at first.
func (c *Conversation) addObservation(observation gjson.Result, first int) {
	request := observation.Get("assistantRequest")
	if !request.IsObject() {
		element := observation.Get("element")
		if element.Get("kind").Str != "User" {
			c.addTagged(element.Get("content").Str, "")
		} else if last := len(c.items) - 1; last >= first && c.items[last].Kind == transcript.Tool {
			c.items[last].Output += element.Get("content").Str
		}
		return
	}
	id := cmp.Or(request.Get("answerChoiceId").Str, request.Raw)
	if c.answers[id] {
		return
	}
	c.answers[strings.Clone(id)] = true
	_, usage := files.ParseUsage(request.Get("usage"))
	c.observed = append(c.observed, usage)
	c.addTagged(request.Get("content").Str, "")
	results := slices.Concat(observation.Get("userResponse.toolResults").Array(), observation.Get("userResponse.parts.#.toolResult").Array())
	for _, use := range request.Get("toolUses").Array() {
		arguments := use.Get("input")
		if raw := arguments.Get("rawJsonObject"); raw.Exists() {
			arguments = raw
		}
		item := toolItem(files.FirstText(use, "name", "toolCallId.name"), arguments.String())
		if at := slices.IndexFunc(results, func(result gjson.Result) bool { return callID(result) == callID(use) }); at >= 0 && item.Kind == transcript.Tool {
			item.Output = results[at].Get("content").Str
			if results[at].Get("isError").Bool() {
				item.Status = transcript.Failed
			}
		}
		c.add(item)
	}
}

func callID(value gjson.Result) string { return files.FirstText(value, "id", "toolCallId.id") }

// addSteps adds the records of a task that ended without a final state.
func (c *Conversation) addSteps(steps []gjson.Result) {
	for _, step := range steps {
		content := step.Get("content")
		request := content.Get("actionRequest")
		before := len(c.items)
		c.addTagged(content.Get("llmResponse.content").Str, strings.TrimSpace(request.Get("name").Str+" "+request.Get("arguments").String()))
		if last := len(c.items) - 1; last >= before && c.items[last].Kind == transcript.Tool {
			c.items[last].Output = content.Get("actionResult.content").Str
		}
	}
}

// addTagged adds the thought and the command of a model's answer. An answer without tags is all thought.
func (c *Conversation) addTagged(answer, command string) {
	thought := cmp.Or(between(answer, "THOUGHT"), between(answer, "UPDATE"))
	tagged := between(answer, "COMMAND")
	if thought == "" && tagged == "" {
		thought = strings.TrimSpace(answer)
	}
	c.add(transcript.Item{Kind: transcript.Thought, Text: thought})
	if command = cmp.Or(command, tagged); command != "" {
		name := strings.Fields(command)[0]
		c.add(toolItem(name, strings.TrimSpace(command[len(name):])))
	}
}

func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// toolItem reads a call whose arguments are JSON or, in older builds, the rest of a command line.
// Any name that is not one of Junie's own tools was then a shell command.
func toolItem(name, arguments string) transcript.Item {
	fields := gjson.Parse(arguments)
	structured := fields.IsObject() && json.Valid([]byte(arguments))
	item := transcript.Item{Kind: transcript.Tool, Action: transcript.Other, Title: name, Input: arguments}
	switch {
	case name == "submit" || name == "answer":
		if structured {
			arguments = files.FirstText(fields, "solution_summary", "full_answer", "summary", "answer", "text")
		}
		return transcript.Item{Kind: transcript.Reply, Text: arguments}
	case strings.HasPrefix(name, "open") || strings.HasPrefix(name, "scroll_") || name == "goto" || name == "get_file_structure":
		item.Action = transcript.Read
	case slices.Contains([]string{"create", "edit", "search_replace", "multi_edit", "rewrite_file", "undo_edit", "apply_patch"}, name):
		item.Action = transcript.Edit
	case strings.HasPrefix(name, "search_"):
		item.Action = transcript.Search
	case !structured || fields.Get("command").Str != "":
		command := strings.TrimSpace(name + " " + arguments)
		if structured {
			command = fields.Get("command").Str
		} else if name == "bash" {
			command = arguments
		}
		return transcript.Item{Kind: transcript.Tool, Action: transcript.Execute, Title: command, Command: command}
	}
	subject, _, _ := strings.Cut(arguments, "\n")
	if structured {
		subject = files.FirstText(fields, "path", "file_path", "filename", "search_term")
	}
	item.Title = strings.TrimSpace(name + " " + subject)
	return item
}
