package acp

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/transcript"
)

// costMeter turns an agent's running total into the cost of each turn.
type costMeter struct {
	total, unbilled float64
	// inherited is set while the total may hold what a fork's parent, or another client, spent.
	inherited bool
}

func (c *costMeter) read(total float64) {
	if c.inherited {
		c.total, c.inherited = total, false
	} else if total < c.total {
		c.total = 0 // the count began again with the process
	}
	c.unbilled, c.total = c.unbilled+total-c.total, total
}

func (s *Session) takeUsage(update gjson.Result) {
	amount, unit := update.Get("cost.amount"), update.Get("cost.currency").Str
	switch {
	case !amount.Exists():
	case unit == "" || strings.EqualFold(unit, "USD"):
		s.locked(func() {
			if s.cost.read(transcript.Dollars(amount.Num)); !s.prompted {
				s.cost.unbilled = 0
			}
		})
	default: // It must not be added to dollars.
		s.Emit(agents.Meter{Name: "Session cost", Text: fmt.Sprintf("%.2f %s", amount.Num, unit)})
	}
	s.Emit(agents.Context{Used: update.Get("used").Int(), Size: update.Get("size").Int()})
	if amount.Exists() {
		s.endOwnWork(nil)
	}
}

// emitQuota turns a quota status, pushed or asked for, into meters.
func (s *Session) emitQuota(status gjson.Result) {
	for _, pool := range status.Get("pools").Array() {
		for _, meter := range pool.Get("meters").Array() {
			var facts []string
			if used := meter.Get("usedPercent"); used.Type == gjson.Number {
				facts = append(facts, fmt.Sprintf("%.0f%% used", used.Num))
			} else if left := meter.Get("remaining"); left.Type == gjson.Number {
				facts = append(facts, strings.TrimSpace(left.String()+" "+meter.Get("unit").Str)+" left")
			} else if meter.Get("status").Str == "exceeded" {
				facts = append(facts, "used up")
			}
			if resets := meter.Get("resetsAt").Time(); !resets.IsZero() {
				facts = append(facts, "resets "+resets.In(time.Local).Format("Mon 15:04"))
			}
			name := cmp.Or(meter.Get("label").Str, meter.Get("meterId").Str)
			if group := pool.Get("label").Str; group != "" { // Pools name their meters alike.
				name = group + ": " + name
			}
			if facts != nil {
				s.Emit(agents.Meter{Name: name, Text: strings.Join(facts, ", ")})
			}
		}
	}
}
