package tabs

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/transcript"
)

// claimed refuses the edits of one path.
type claimed struct {
	Referee
	path string
}

func (c claimed) Permits(_ api.Tab, call agents.Permission, _ bool) bool {
	return !slices.Contains(call.Paths, c.path)
}

func TestClaimsHoldForAnAgentThatGoesOnBetweenTurns(t *testing.T) {
	for path, want := range map[string]agents.Choice{"theirs.go": agents.Deny, "free.go": agents.Allow} {
		x := &model{journal: &notebook{}}
		x.boot(newRecord(api.Tab{Settings: agents.Settings{Level: agents.Full}}))
		var got agents.Choice
		x.m.observe(x.m.refereed(claimed{path: "theirs.go"}, agents.Request{
			Permission: &agents.Permission{Action: transcript.Edit, Paths: []string{path}},
			Answer:     func(answer agents.Answer) { got = answer.Choice },
		}))
		require.Equal(t, want, got, path)
	}
}
