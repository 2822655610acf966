package bench

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/e2e/harness"
	"reins/internal/api"
)

// writeSessions fills the Junie home. A session ends when full says so.
func writeSessions(b *testing.B, r *harness.Reins, count int, turn func(*filestest.Generator, *filestest.Log), full func(turns, bytes int) bool) (logs []string) {
	generator := filestest.NewGenerator(uint64(*seed))
	for i := range count {
		id, log := fmt.Sprintf("session-%05d", i), filestest.NewLog()
		for turns := 0; !full(turns, log.Len()); turns++ {
			turn(generator, log)
		}
		log.Save(b, r.JunieHome, id, generator.Text(6), fmt.Sprint("/work/project-", i%20))
		logs = append(logs, filepath.Join(r.JunieHome, "sessions", id, "events.jsonl"))
	}
	// Otherwise the import would wait for the disk to take the logs.
	require.NoError(b, exec.Command("sync", logs...).Run())
	return logs
}

func importAll(r *harness.Reins) (report api.ImportReport, milliseconds float64) {
	milliseconds = timed(1, func() { report = harness.JSON[api.ImportReport](r, "history", "import") })[0]
	return report, milliseconds
}

// raceJq imports sessions of one size, and takes the two figures with that name.
func raceJq(b *testing.B, name string, sessions, sessionBytes int, turn func(*filestest.Generator, *filestest.Log)) *harness.Reins {
	r := release(b).Serve()
	logs := writeSessions(b, r, sessions, turn, func(_, bytes int) bool { return bytes >= sessionBytes })
	var ratios, cpuRatios, peaks []float64
	for range size(3, 1) { // in turns, since a shared machine's speed drifts
		r.Quit()
		require.NoError(b, os.RemoveAll(r.Data))
		r.Serve()
		jq := exec.Command("jq", append([]string{"-c", ".kind"}, logs...)...)
		read := timed(1, func() { require.NoError(b, jq.Run()) })[0]
		report, took := importAll(r)
		require.Equal(b, sessions, report.Added)
		_, peak := r.Memory()
		_, ran := activity(r)
		ratios, peaks = append(ratios, took/read), append(peaks, peak)
		cpuRatios = append(cpuRatios, ran.Seconds()/(jq.ProcessState.UserTime()+jq.ProcessState.SystemTime()).Seconds())
	}
	figures[name+", against jq"], figures[name+", memory"] = percentile(ratios, 50), slices.Max(peaks)
	after, _ := r.Memory()
	b.Logf("%s: %.2f of jq's time, %.2f of its CPU time; %.1f MiB afterwards, of which %d KiB is Reins's own.", name,
		ratios, cpuRatios, after, harness.StatusField(r.Proc("status"), "RssAnon"))
	return r
}

func measureImport(b *testing.B) {
	sessions := size(2000, 4)
	report, took := importAll(raceJq(b, "Import of 1 GB", sessions, 500_000, (*filestest.Generator).UsualTurn))
	require.Equal(b, sessions, report.Unchanged)
	figures["Import again, 2,000 sessions"] = took
}

func measureShapes(b *testing.B) {
	raceJq(b, "Import of one 250 MB log", 1, size(250_000_000, 1), (*filestest.Generator).UsualTurn)
	raceJq(b, "Import of 4,000 one-turn logs", size(4000, 1), 1, (*filestest.Generator).UsualTurn)
	raceJq(b, "Import of 250 MB with large files", size(500, 1), 500_000, (*filestest.Generator).EditingTurn)
	raceJq(b, "Import of 250 MB with long outputs", size(500, 1), 500_000, (*filestest.Generator).PrintingTurn)
	raceJq(b, "Import of 250 MB with running commands", size(30, 1), 1, (*filestest.Generator).StreamingTurn)
	raceJq(b, "Import of 250 MB with agent states", size(140, 1), 1, (*filestest.Generator).StatefulTurn)
}

func measureSearch(b *testing.B) {
	const itemsInTurn, turnsInSession = 9, 12
	r := release(b).Serve()
	writeSessions(b, r, size(200_000, 500)/itemsInTurn/turnsInSession+1, (*filestest.Generator).QuietTurn, func(turns, _ int) bool { return turns == turnsInSession })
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
