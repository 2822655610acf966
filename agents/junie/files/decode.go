package files

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"reins/internal/transcript"
	"reins/internal/workspace"
)

// A decoder turns the last line of a step into its item, or into none.
type decoder func(*Reader, step) transcript.Item

func decoderOf(kind string) decoder {
	switch kind {
	case "UserPromptEvent":
		return (*Reader).prompt
	case "ResultBlockUpdatedEvent":
		return (*Reader).reply
	case "AgentThoughtBlockUpdatedEvent", "MarkdownBlockUpdatedEvent":
		return (*Reader).thought
	case "TerminalBlockUpdatedEvent":
		return (*Reader).command
	case "FileChangesBlockUpdatedEvent":
		return (*Reader).edit
	case "ViewFilesBlockUpdatedEvent":
		return (*Reader).view
	case "ToolBlockUpdatedEvent", "McpBlockUpdatedEvent", "TestRunBlockUpdatedEvent":
		return (*Reader).tool
	case "SubagentSpawnedEvent", "CustomAgentBlockUpdatedEvent":
		return (*Reader).delegate
	case "AskAsyncRequestUpdatedEvent", "AskRequestUpdatedEvent", "ChoiceRequestUpdatedEvent":
		return (*Reader).question
	case "SuggestPlanEvent", "ShowPlanProgressEvent", "AgentPlanUpdatedEvent":
		return (*Reader).plan
	case "AgentFailureEvent":
		return (*Reader).failure
	case "SystemMessageEvent", "PlanReviewResolvedEvent", "ContextCompactionBlockUpdatedEvent":
		return (*Reader).notice
	}
	return nil
}

func (r *Reader) decode(s step) transcript.Item {
	item := decoderOf(s.kind)(r, s)
	item.ID, item.Seq, item.At, item.Status = s.id, s.seq, s.at, cmp.Or(item.Status, transcript.Done)
	if agent := childID(s.body); agent != "" && childItem(s.task, agent) != s.id {
		item.Parent = childItem(s.task, agent)
	}
	r.NoteCommits(item)
	return item
}

// text is textOf with keys hidden.
func (r *Reader) text(value *fastjson.Value, paths ...string) string {
	return r.hide(textOf(value, paths...))
}

func statusOf(body *fastjson.Value) transcript.Status {
	switch textOf(body, "status") {
	case "FAILED":
		return transcript.Failed
	case "REJECTED":
		return transcript.Denied
	case "IN_PROGRESS", "CANCELED":
		return transcript.Interrupted
	}
	return transcript.Done
}

func (r *Reader) prompt(s step) transcript.Item {
	item := transcript.Item{Kind: transcript.User, Text: r.text(s.body, "presentablePrompt", "prompt")}
	r.attach(&item, s.body)
	return item
}

func (r *Reader) reply(s step) transcript.Item {
	item := transcript.Item{Kind: transcript.Reply, Text: r.text(s.body, "result")}
	if !s.task.Edited { // otherwise the result only sums up edits that have cards of their own
		item.Diffs = r.diffs(s.body)
	}
	if s.body.GetBool("cancelled") {
		item.Status = transcript.Interrupted
	}
	if item.Text == "" && len(item.Diffs) == 0 {
		return transcript.Item{}
	}
	return item
}

func (r *Reader) thought(s step) transcript.Item {
	if text := r.text(s.body, "text"); text != "" {
		return transcript.Item{Kind: transcript.Thought, Text: text}
	}
	return transcript.Item{}
}

func (r *Reader) toolCard(s step, action transcript.Action, title string) transcript.Item {
	return transcript.Item{Kind: transcript.Tool, Status: statusOf(s.body), Action: action, Title: title, Text: r.text(s.body, "details")}
}

func (r *Reader) command(s step) transcript.Item {
	item := r.toolCard(s, transcript.Execute, r.text(s.body, "command"))
	item.Command, item.Output = item.Title, r.text(s.body, "output", "presentableOutput")
	if code := portable(s.body.Get("exitCode")); code.Type == gjson.Number {
		item.ExitCode = new(int(code.Int()))
	}
	return item
}

func (r *Reader) edit(s step) transcript.Item {
	diffs := r.diffs(s.body)
	paths := make([]string, len(diffs))
	for i, diff := range diffs {
		paths[i] = diff.Path
	}
	item := r.toolCard(s, transcript.Edit, strings.TrimSpace("Edit "+strings.Join(paths, ", ")))
	item.Diffs = diffs
	return item
}

func (r *Reader) diffs(body *fastjson.Value) (diffs []workspace.Diff) {
	for _, change := range body.GetArray("changes") {
		path := r.text(change, "afterRelativePath", "beforeRelativePath")
		diff := workspace.Compare(path, r.text(change, "beforeContent.text"), r.text(change, "afterContent.text"))
		diff.Created, diff.Deleted = change.GetObject("beforeContent") == nil, change.GetObject("afterContent") == nil
		diffs = append(diffs, diff)
	}
	return diffs
}

func (r *Reader) view(s step) transcript.Item {
	var names []string
	for _, file := range s.body.GetArray("files") {
		name := r.text(file, "relativePath")
		if to := file.GetInt64("lineTo"); to > 0 {
			name += fmt.Sprintf(":%d-%d", file.GetInt64("lineFrom"), to)
		}
		names = append(names, name)
	}
	return r.toolCard(s, transcript.Read, "Read "+strings.Join(names, ", "))
}

func (r *Reader) tool(s step) transcript.Item {
	item := r.toolCard(s, transcript.Other, cmp.Or(r.text(s.body, "text", "toolName", "name"), "Tool"))
	if textOf(s.body, "toolType") == "Search" {
		item.Action = transcript.Search
	}
	item.Input, item.Output = r.hide(portable(s.body.Get("input")).String()), r.text(s.body, "output")
	return item
}

func (r *Reader) delegate(s step) transcript.Item {
	child := r.FindChild(s.id)
	item := r.toolCard(s, transcript.Delegate, cmp.Or(child.Name, "Child agent"))
	item.Text, item.Output, item.Note = child.Task, item.Text, r.text(s.body, "model")
	return item
}

func questionText(body *fastjson.Value) string {
	return cmp.Or(textOf(body, "request.question", "askRequest.question", "title"), "Choose an option")
}

func (r *Reader) question(s step) transcript.Item {
	text := r.hide(questionText(s.body))
	field := transcript.Field{Name: "answer", Label: r.text(s.body, "request.name"), Multiple: s.body.GetBool("request", "allowMultiple")}
	for _, option := range slices.Concat(s.body.GetArray("request", "options"), s.body.GetArray("choiceRequest", "options")) {
		label := cmp.Or(r.hide(string(option.GetStringBytes())), r.text(option, "title", "description", "id"))
		field.Options = append(field.Options, transcript.Option{Value: label, Label: label, Description: r.text(option, "description")})
	}
	return transcript.Item{Kind: transcript.Question, Status: statusOf(s.body), Text: text, Fields: []transcript.Field{field}, Answer: s.task.Answers[text]}
}

func (r *Reader) plan(s step) transcript.Item {
	var text strings.Builder
	for _, section := range s.body.GetArray("sections") {
		fmt.Fprintf(&text, "## %s\n\n%s\n\n", textOf(section, "name"), textOf(section, "content"))
	}
	text.WriteString(Checklist(slices.Concat(portable(s.body.Get("deliveryPlan")).Array(), portable(s.body.Get("items")).Array())))
	if text.Len() == 0 {
		return transcript.Item{}
	}
	return transcript.Item{Kind: transcript.Plan, Title: r.text(s.body, "name"), Text: r.hide(strings.TrimSpace(text.String()))}
}

// Checklist writes a plan's steps as Markdown.
func Checklist(steps []gjson.Result) string {
	var text strings.Builder
	for _, step := range steps {
		mark := " "
		if step.Get("status").Str == "DONE" {
			mark = "x"
		}
		line := step.Get("description").Str
		if name := step.Get("name").Str; name != "" {
			line = strings.TrimSuffix(name+": "+line, ": ")
		}
		fmt.Fprintf(&text, "- [%s] %s\n", mark, line)
	}
	return text.String()
}

// failureText unwraps the JSON that Junie passes on from its server.
func failureText(body *fastjson.Value) string {
	message := textOf(body, "message")
	if inner := strings.TrimPrefix(message, "Junie: "); json.Valid([]byte(inner)) {
		message = cmp.Or(gjson.Get(inner, "message").Str, message)
	}
	return cmp.Or(message, textOf(body, "errorCode"), "Junie failed and gave no reason")
}

func (r *Reader) failure(s step) transcript.Item {
	return transcript.Item{Kind: transcript.Error, Status: transcript.Failed, Text: r.hide(failureText(s.body))}
}

func (r *Reader) notice(s step) transcript.Item {
	text := strings.TrimSpace(r.text(s.body, "text") + "\n" + r.text(s.body, "details"))
	switch s.kind {
	case "ContextCompactionBlockUpdatedEvent":
		text = "Context compacted"
	case "PlanReviewResolvedEvent":
		text = "Plan review: " + strings.ToLower(r.text(s.body, "outcome", "outcome.kind"))
	}
	return transcript.Item{Kind: transcript.Notice, Text: text}
}
