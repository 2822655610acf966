package bench

import (
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/e2e/harness"
	"reins/internal/api"
)

// writeSessions fills the Junie home. A session ends when full says so.
func writeSessions(b *testing.B, r *harness.Reins, count int, noise bool, full func(turns, bytes int) bool) (logs []string) {
	generator := filestest.NewGenerator(uint64(*seed))
	for i := range count {
		id, log := fmt.Sprintf("session-%05d", i), filestest.NewLog()
		for turns := 0; !full(turns, log.Len()); turns++ {
			generator.Turn(log, noise)
		}
		log.Save(b, r.JunieHome, id, generator.Text(6), fmt.Sprint("/work/project-", i%20))
		logs = append(logs, filepath.Join(r.JunieHome, "sessions", id, "events.jsonl"))
	}
	return logs
}

func importAll(r *harness.Reins) (report api.ImportReport, milliseconds float64) {
	milliseconds = timed(1, func() { report = harness.JSON[api.ImportReport](r, "history", "import") })[0]
	return report, milliseconds
}

func measureImport(b *testing.B) {
	r, sessions := release(b).Serve(), size(2000, 4)
	logs := writeSessions(b, r, sessions, true, func(_, bytes int) bool { return bytes >= 500_000 })
	jq := timed(1, func() { require.NoError(b, exec.Command("jq", append([]string{"-c", ".kind"}, logs...)...).Run()) })[0]

	report, took := importAll(r)
	require.Equal(b, sessions, report.Added)
	figures["Import of 1 GB, against jq"] = took / jq
	_, figures["Import of 1 GB, memory"] = r.Memory()

	report, figures["Import again, 2,000 sessions"] = importAll(r)
	require.Equal(b, sessions, report.Unchanged)
}

func measureSearch(b *testing.B) {
	const itemsInTurn, turnsInSession = 9, 12
	r := release(b).Serve()
	writeSessions(b, r, size(200_000, 500)/itemsInTurn/turnsInSession+1, false, func(turns, _ int) bool { return turns == turnsInSession })
	importAll(r)
	// The queries are one or two words, picked as often as they occur.
	words, client := filestest.NewGenerator(uint64(*seed)), r.DesktopAPI()
	asked, found := 0, 0
	figures["Search of 200,000 items, p95"] = percentile(timed(size(200, 10), func() {
		asked++
		path := "/api/history/conversations?limit=30&q=" + url.QueryEscape(words.Text(1+asked%2))
		results, err := api.Call[[]api.Archived](b.Context(), client, http.MethodGet, path, nil)
		require.NoError(b, err)
		found += len(results)
	}), 95)
	require.Positive(b, found)
}
