package ide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents/junie/files"
	"reins/internal/transcript"
)

// Conversation is what a chain's records have said so far. The zero value has seen none.
type Conversation struct {
	Title                string
	CreatedAt, UpdatedAt int64
	Prompts              []string
	// Seq is the position of the latest item.
	Seq int64
	transcript.Facts

	failure string
	// answers holds the ids of the observations so far, which each later task repeats.
	answers map[string]bool
	// These belong to the present task. observed is the usage that its new observations report.
	items    []transcript.Item
	spending []transcript.Spending
	observed []transcript.Usage
}

// Fold returns what the next of Load's records adds. Steps have no time, so they take their task's.
func (c *Conversation) Fold(record string, last bool) ([]transcript.Item, []transcript.Spending) {
	c.items, c.spending, c.observed = nil, nil, nil
	if parts := gjson.Parse(record).Map(); c.answers == nil {
		c.begin(parts["chain"])
	} else {
		c.addTask(parts)
	}
	if last {
		c.add(transcript.Item{Kind: transcript.Error, Status: transcript.Failed, Text: c.failure})
	}
	for _, item := range c.items {
		c.NoteCommits(item)
	}
	c.Seq += int64(len(c.items))
	return c.items, c.spending
}

func (c *Conversation) begin(chain gjson.Result) {
	c.Title, c.CreatedAt, c.answers = chain.Get("name").Str, timeOf(chain.Get("created")), map[string]bool{}
	c.UpdatedAt = c.CreatedAt
	if failure := chain.Get("error"); failure.Type != gjson.Null || chain.Get("state").Str == "Failed" {
		c.failure = cmp.Or(failure.Str, files.FirstText(failure, "message", "type"), "The task failed")
	}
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
	item.Seq, item.At, item.Status = c.Seq+int64(len(c.items)+1), c.UpdatedAt, cmp.Or(item.Status, transcript.Done)
	item.ID = fmt.Sprintf("ide-%d", item.Seq)
	c.items = append(c.items, item)
}

func (c *Conversation) addTask(parts map[string]gjson.Result) {
	task, lastEvent := parts["task"], parts["state"]
	state := task.Get(taskState)
	if !task.Exists() {
		state = lastEvent.Get(eventState)
	}
	c.UpdatedAt = cmp.Or(timeOf(task.Get("created")), lastEvent.Get("timestampMs").Int(), c.UpdatedAt)
	c.CreatedAt = cmp.Or(c.CreatedAt, c.UpdatedAt)

	prompt := cmp.Or(task.Get("context.description").Str, state.Get("issue.description").Str)
	c.Prompts = append(c.Prompts, strings.Clone(prompt)) // or it would keep the whole record in memory
	c.add(transcript.Item{Kind: transcript.User, Text: prompt})
	c.add(transcript.Item{Kind: transcript.Plan, Text: strings.TrimSpace(files.Checklist(task.Get("plan").Array()))})

	first, steps := len(c.items), parts["steps"].Array()
	for _, observation := range state.Get("observations").Array() {
		c.addObservation(observation, first)
	}
	if len(c.items) == first {
		c.addSteps(steps)
	}
	if len(c.items) == first {
		c.addNotes(parts["notes"].Array())
	}
	c.endTask(first, task)
	c.addUsage(parts["responses"].Array(), steps)
}

// endTask puts the task's patch in front of its reply, which is its last words if it submitted none.
func (c *Conversation) endTask(first int, task gjson.Result) {
	var reply transcript.Item
	if last := len(c.items) - 1; last >= first && c.items[last].Kind != transcript.Tool {
		reply, c.items = c.items[last], c.items[:last]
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
func (c *Conversation) addUsage(responses, stepRecords []gjson.Result) {
	spend := func(model string, usage transcript.Usage) {
		if usage != (transcript.Usage{}) {
			c.ModelCalls++
			c.spending = append(c.spending, transcript.Spending{Usage: usage, At: c.UpdatedAt, Agent: "junie", Model: model})
		}
	}
	for _, response := range responses {
		spend(responseUsage(response.Get("event.answer")))
	}
	var steps []transcript.Usage
	for _, step := range stepRecords {
		if _, usage := files.ParseUsage(step.Get("statistics")); usage != (transcript.Usage{}) {
			steps = append(steps, usage)
		}
	}
	if answered := c.spending; len(answered) > 0 {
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

func (c *Conversation) addNotes(notes []gjson.Result) {
	for _, note := range notes {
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
