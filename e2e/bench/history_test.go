package bench

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/e2e/harness"
	"reins/internal/api"
)

func importAll(r *harness.Reins) (report api.ImportReport, milliseconds float64) {
	milliseconds = timed(1, func() { report = harness.JSON[api.ImportReport](r, "history", "import") })[0]
	return report, milliseconds
}

// raceJq imports one shape of history, and takes the two figures with that name.
func raceJq(b *testing.B, name string, shape filestest.Shape, bytes int) (r *harness.Reins, sessions int) {
	r = release(b)
	r.Env["REINS_JUNIE_IDE_ROOTS"] = r.JunieHome
	r.Serve()
	sessions, logs := shape.Fill(b, uint64(*seed), r.JunieHome, size(bytes, 1))
	// Otherwise the import would wait for the disk to take the logs.
	require.NoError(b, exec.Command("sync", logs...).Run())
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
	b.Logf("%s: %d conversations in %.2f of jq's time and %.2f of its CPU time.", name, sessions, ratios, cpuRatios)
	return r, sessions
}

func measureImport(b *testing.B) {
	r, sessions := raceJq(b, "Import of 1 GB", filestest.Usual, 1<<30)
	require.GreaterOrEqual(b, sessions, size(2000, 1))
	report, took := importAll(r)
	require.Equal(b, sessions, report.Unchanged)
	figures["Import again, 2,000 sessions"] = took
}

func measureShapes(b *testing.B) {
	for _, shape := range filestest.Unusual {
		raceJq(b, "Import of 250 MB "+shape.Name, shape, 250_000_000)
	}
}

func measureSearch(b *testing.B) {
	const itemsInSession = 108
	r := release(b).Serve()
	filestest.NewGenerator(uint64(*seed)).QuietSessions(b, r.JunieHome, size(200_000, 500)/itemsInSession+1)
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
