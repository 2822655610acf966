package ide

import (
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Where a task's file and an event keep the agent's state.
const taskState, eventState = "finalAgentState", "event.state"

// repeats holds the observations that a chain has had so far. Each task's state has all of them
// again, so a chain's files grow with the square of its length.
type repeats map[string]bool

// drop returns a document less what it repeats of earlier tasks, and the observations that are new.
func (seen repeats) drop(document, state string) (rest string, fresh []string) {
	if list := gjson.Get(document, state+".observations"); list.IsArray() {
		// A repeat gives way to a 0, and what lies between observations stays: damage there must still show.
		var kept strings.Builder
		end := 0
		list.ForEach(func(_, observation gjson.Result) bool {
			if seen[observation.Raw] {
				kept.WriteString(document[end:observation.Index] + "0")
				end = observation.Index + len(observation.Raw)
			} else {
				fresh = append(fresh, observation.Raw)
			}
			return true
		})
		document = kept.String() + document[end:]
	}
	for _, earlier := range []string{"previousTasksInfo", state + ".issue.previousTasksInfo"} {
		document, _ = sjson.Delete(document, earlier) // the paths are well formed
	}
	return document, fresh
}

// add leaves out the older form, which has no id: the same words there are a new step.
func (seen repeats) add(observations []string) {
	for _, observation := range observations {
		if gjson.Get(observation, "assistantRequest").IsObject() {
			seen[strings.Clone(observation)] = true
		}
	}
}
