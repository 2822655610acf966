package files

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"reins/internal/transcript"
)

// spendingMillis groups usage finely enough that no group straddles midnight in any time zone.
const spendingMillis = int64(15 * time.Minute / time.Millisecond)

func (f *folding) spend(event record) {
	at := f.touch(event)
	if f.SpendUntil > 0 && at > f.SpendUntil {
		return
	}
	for _, entry := range event.body.GetArray("modelUsage") {
		model, usage := ParseUsage(portable(entry))
		f.ModelCalls++
		if agent := childID(event.body); agent != "" {
			child := f.child(agent)
			child.Usage = child.Usage.Plus(usage)
		}
		f.spending = addSpending(f.spending, transcript.Spending{Usage: usage, At: at, Agent: "junie", Model: model})
	}
}

// addSpending adds to a recent entry of the same model and period where there is one.
func addSpending(list []transcript.Spending, next transcript.Spending) []transcript.Spending {
	for i, earlier := range slices.Backward(list) {
		if earlier.At/spendingMillis != next.At/spendingMillis {
			break
		}
		if earlier.Model == next.Model {
			list[i].Usage = earlier.Plus(next.Usage)
			return list
		}
	}
	return append(list, next)
}

// ParseUsage reads one model's usage as Junie reports it in logs, one-shot results and IDE history.
func ParseUsage(entry gjson.Result) (model string, usage transcript.Usage) {
	entry.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "model":
			model = value.Str
		case "cost":
			usage.Cost = transcript.Dollars(value.Float())
		case "inputTokens":
			usage.Input = value.Int()
		case "cacheInputTokens":
			usage.CacheRead = value.Int()
		case "cacheCreateTokens", "cacheCreateInputTokens":
			usage.CacheWrite = value.Int()
		case "outputTokens":
			usage.Output = value.Int()
		}
		return true
	})
	return model, usage
}

// childID returns the id of the child agent that an event comes from, if any.
func childID(body *fastjson.Value) string {
	if textOf(body, "agent.kind") != "CustomAgent" {
		return ""
	}
	return textOf(body, "agent.id")
}

// childItem names a child agent's card. Junie's own ids, such as agent-1, can recur in another task.
func childItem(task Task, agent string) string { return task.ID + "-" + agent }

func (f *folding) child(agent string) *transcript.Child {
	item := childItem(f.Task, agent)
	if child := f.FindChild(item); child != nil {
		return child
	}
	f.Children = append(f.Children, transcript.Child{Item: item})
	return &f.Children[len(f.Children)-1]
}
