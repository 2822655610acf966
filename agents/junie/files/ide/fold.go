package ide

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents/junie/files"
	"reins/internal/transcript"
)

// Conversation is a chain as a transcript.
type Conversation struct {
	Title                string
	CreatedAt, UpdatedAt int64
	Prompts              []string
	Items                []transcript.Item
	Spending             []transcript.Spending
	transcript.Facts

	// answers holds the ids of the observations so far, which each later task repeats.
	answers map[string]bool
	// observed is the usage that the present task's new observations report.
	observed []transcript.Usage
}

// Fold turns a chain's records into a transcript. Steps have no time, so they take their task's.
func (r Records) Fold() Conversation {
	chain := gjson.ParseBytes(r.Chain)
	c := Conversation{Title: chain.Get("name").Str, CreatedAt: timeOf(chain.Get("created")), answers: map[string]bool{}}
	c.UpdatedAt = c.CreatedAt
	for _, task := range r.Tasks {
		c.addTask(task)
	}
	if failure := chain.Get("error"); failure.Type != gjson.Null || chain.Get("state").Str == "Failed" {
		text := cmp.Or(failure.Str, files.FirstText(failure, "message", "type"), "The task failed")
		c.add(transcript.Item{Kind: transcript.Error, Status: transcript.Failed, Text: text})
	}
	for _, item := range c.Items {
		c.NoteCommits(item)
	}
	return c
}

func timeOf(value gjson.Result) int64 {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if at, err := time.ParseInLocation(layout, value.Str, time.Local); err == nil {
			return at.UnixMilli()
		}
	}
	return int64(value.Num)
}

func (c *Conversation) add(item transcript.Item) {
	if item.Kind != transcript.Tool && item.Text == "" {
		return
	}
	item.Seq, item.At, item.Status = int64(len(c.Items)+1), c.UpdatedAt, cmp.Or(item.Status, transcript.Done)
	item.ID = fmt.Sprintf("ide-%d", item.Seq)
	c.Items = append(c.Items, item)
}

func (c *Conversation) addTask(records Task) {
	task, lastEvent := gjson.ParseBytes(records.Task), gjson.ParseBytes(records.State)
	state := task.Get(taskState)
	if records.Task == nil {
		state = lastEvent.Get(eventState)
	}
	c.UpdatedAt = cmp.Or(timeOf(task.Get("created")), lastEvent.Get("timestampMs").Int(), c.UpdatedAt)
	c.CreatedAt, c.observed = cmp.Or(c.CreatedAt, c.UpdatedAt), nil

	prompt := cmp.Or(task.Get("context.description").Str, state.Get("issue.description").Str)
	c.Prompts = append(c.Prompts, prompt)
	c.add(transcript.Item{Kind: transcript.User, Text: prompt})
	c.add(transcript.Item{Kind: transcript.Plan, Text: strings.TrimSpace(files.Checklist(task.Get("plan").Array()))})

	first := len(c.Items)
	for _, observation := range state.Get("observations").Array() {
		c.addObservation(observation, first)
	}
	if len(c.Items) == first {
		c.addSteps(records.Steps)
	}
	if len(c.Items) == first {
		c.addNotes(records.Notes)
	}
	c.endTask(first, task)
	c.addUsage(records)
}

// endTask puts the task's patch in front of its reply, which is its last words if it submitted none.
func (c *Conversation) endTask(first int, task gjson.Result) {
	var reply transcript.Item
	if last := len(c.Items) - 1; last >= first && c.Items[last].Kind != transcript.Tool {
		reply, c.Items = c.Items[last], c.Items[:last]
	}
	if diffs := parsePatch(task.Get("patch").Str); len(diffs) > 0 {
		c.add(transcript.Item{Kind: transcript.Tool, Action: transcript.Edit, Title: "Changes of this task", Diffs: diffs})
	}
	reply.Kind = transcript.Reply
	c.add(reply)
	if task.Get("isDeclined").Bool() {
		c.add(transcript.Item{Kind: transcript.Notice, Text: "The changes were declined"})
	}
}

// addUsage takes one of the three accounts of a task's usage, since they describe the same calls.
func (c *Conversation) addUsage(records Task) {
	spend := func(model string, usage transcript.Usage) {
		if usage != (transcript.Usage{}) {
			c.ModelCalls++
			c.Spending = append(c.Spending, transcript.Spending{Usage: usage, At: c.UpdatedAt, Agent: "junie", Model: model})
		}
	}
	first := len(c.Spending)
	for _, response := range records.Responses {
		spend(responseUsage(gjson.GetBytes(response, "event.answer")))
	}
	var steps []transcript.Usage
	for _, step := range records.Steps {
		if _, usage := files.ParseUsage(gjson.GetBytes(step, "statistics")); usage != (transcript.Usage{}) {
			steps = append(steps, usage)
		}
	}
	if answered := c.Spending[first:]; len(answered) > 0 {
		if !slices.ContainsFunc(answered, func(s transcript.Spending) bool { return s.Cost > 0 }) {
			for _, usage := range steps { // answers without prices: only the steps know the cost
				answered[len(answered)-1].Cost += usage.Cost
			}
		}
		return
	}
	if len(steps) == 0 {
		steps = c.observed
	}
	for _, usage := range steps {
		spend("", usage)
	}
}

// responseUsage prices an answer by the rates, per million tokens, that the IDE records with it.
func responseUsage(answer gjson.Result) (string, transcript.Usage) {
	_, usage := files.ParseUsage(answer.Get("usage"))
	if usage == (transcript.Usage{}) {
		_, usage = files.ParseUsage(answer)
	}
	llm := answer.Get("llm")
	price := func(tokens int64, rate string) float64 {
		return transcript.Dollars(float64(tokens) * cmp.Or(llm.Get("capabilities."+rate).Num, llm.Get(rate).Num) / 1e6)
	}
	usage.Cost = cmp.Or(usage.Cost, price(usage.Input, "inputPrice")+price(usage.Output, "outputPrice")+
		price(usage.CacheRead, "cacheInputPrice")+price(usage.CacheWrite, "cacheCreateInputPrice"))
	return cmp.Or(llm.Str, files.FirstText(llm, "name", "jbai")), usage
}

func (c *Conversation) addNotes(notes []json.RawMessage) {
	for _, raw := range notes {
		note := gjson.ParseBytes(raw)
		command, text := note.Get("command").Str, note.Get("description").Str
		switch note.Get("type").Str {
		case "Prompt":
		case "Terminal":
			c.add(transcript.Item{Kind: transcript.Tool, Action: transcript.Execute, Title: command, Command: command, Text: text})
		case "Edit":
			c.add(transcript.Item{Kind: transcript.Tool, Action: transcript.Edit, Title: cmp.Or(command, "Edit"), Text: text})
		case "Report", "ChatResponse":
			c.add(transcript.Item{Kind: transcript.Reply, Text: cmp.Or(text, command)})
		default:
			c.add(transcript.Item{Kind: transcript.Thought, Text: strings.TrimSpace(command + "\n\n" + text)})
		}
	}
}
