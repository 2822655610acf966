package team

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
)

func TestSessionsTellAgentsApart(t *testing.T) {
	const reinsStarted = 100
	type call struct {
		agent, event string
		from         api.TeamSession
	}
	hook := func(agent, event, id, dir string, process int) call {
		return call{agent, event, api.TeamSession{ID: id, Dir: dir, Parents: []int{process + 1, process}}}
	}
	server := func(agent, event string, process int, started int64) call {
		return call{agent, event, api.TeamSession{Dir: "/a", Parents: []int{process}, Server: process + 2, Started: started}}
	}
	for name, calls := range map[string][]call{
		"no ids: one session for each folder": {
			hook("x", api.HookTool, "", "/a", 10), hook("x", api.HookTool, "", "/a", 20), hook("y", api.HookTool, "", "/b", 10),
		},
		"an id at the start only": {
			hook("x", api.HookStart, "1", "/a", 10), hook("x", api.HookTool, "", "/a", 10), server("x", "", 10, 200), hook("x", api.HookPrompt, "1", "/a", 10),
		},
		"a later session does not take over the calls with no id": {
			hook("x", api.HookStart, "1", "/a", 10), hook("x", api.HookTool, "", "/a", 10), hook("y", api.HookStart, "2", "/a", 20), hook("x", api.HookTool, "", "/a", 10),
		},
		"a session that names its tool calls makes none without": {
			hook("x", api.HookTool, "1", "/a", 10), hook("y", api.HookTool, "", "/a", 10),
		},
		"two terminals, each with its server": {
			hook("x", api.HookStart, "1", "/a", 10), hook("y", api.HookStart, "2", "/a", 20), server("x", "", 10, 200), server("y", "", 20, 200),
		},
		"a server leaves, and its agent goes on": {
			hook("x", api.HookStart, "1", "/a", 10), server("x", api.HookEnd, 10, 200), hook("x", api.HookTool, "1", "/a", 10),
		},
		"Reins started in the middle of the session": {server("x", "", 10, 50), hook("x", api.HookTool, "1", "/a", 10), server("x", "", 10, 50)},
		"the IDE beside a terminal":                  {server("x", "", 30, 200), hook("y", api.HookTool, "", "/a", 10), server("x", "", 30, 200)},
		"an ended session is not found again":        {hook("x", api.HookTool, "", "/a", 10), hook("x", api.HookEnd, "", "/a", 10), hook("y", api.HookTool, "", "/a", 20)},
	} {
		t.Run(name, func(t *testing.T) {
			s, keys := &sessions{since: reinsStarted}, make([]string, len(calls))
			for i, c := range calls {
				keys[i] = s.find(c.from, c.event).key
				for j := range i {
					require.Equal(t, calls[j].agent == c.agent, keys[j] == keys[i], "calls %d and %d", j, i)
				}
			}
		})
	}
}
