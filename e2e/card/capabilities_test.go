package card_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
)

const agentsPage = "../../docs/agents.md"

var (
	updateAgentsPage = flag.Bool("update-agents-page", false, "write the tables of docs/agents.md in place of checking them")
	editingPage      sync.Mutex
)

// checkDocumented holds the agent's rows in the manual against its profile, and what the real program has just offered.
func checkDocumented(t *testing.T, agent api.AgentStatus, reviewsPlans, listsSessions bool) {
	choose := func(is bool, yes, no string) string { return map[bool]string{true: yes, false: no}[is] }
	yes := func(is bool) string { return choose(is, "yes", "no") }
	rows := [][]string{
		{
			choose(agent.Offer.Steer, "steers", "waits"), yes(agent.Offer.Images), yes(agent.Offer.Fork),
			choose(reviewsPlans, "with a review", yes(agent.Offer.Plan)), yes(listsSessions), "`" + strings.Join(agent.Keys, "`, `") + "`",
		},
		{agent.Levels.Ask, agent.Levels.Auto, agent.Levels.Full},
	}
	editingPage.Lock()
	defer editingPage.Unlock()
	page, err := os.ReadFile(agentsPage)
	require.NoError(t, err)
	generated := regexp.MustCompile(`(?m)^\| \*\*`+agent.Name+`\*\* \|.*$`).ReplaceAllStringFunc(string(page), func(string) string {
		row := fmt.Sprintf("| **%s** | %s |", agent.Name, strings.Join(rows[0], " | "))
		rows = rows[1:]
		return row
	})
	require.Empty(t, rows, "each table has a row for %s", agent.Name)
	if *updateAgentsPage {
		require.NoError(t, os.WriteFile(agentsPage, []byte(generated), 0o644))
		return
	}
	require.Equal(t, generated, string(page), "run: go test ./e2e/card -run Conformance/.*/adopt -update-agents-page")
}
