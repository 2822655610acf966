package history_test

import (
	"flag"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/internal/api"
)

var logMegabytes = flag.Int("log-mb", 100, "how many megabytes of logs BenchmarkImport reads")

// peakMemory samples what Go holds from the system until stop is called.
func peakMemory() (stop func() float64) {
	done, peak := make(chan struct{}), make(chan uint64)
	go func() {
		samples, most := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}, uint64(0)
		for {
			metrics.Read(samples)
			most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	return func() float64 {
		close(done)
		return float64(<-peak) / (1 << 20)
	}
}

// BenchmarkImport reports how many times as fast as `jq -c .kind` an import reads the same logs.
func BenchmarkImport(b *testing.B) {
	for _, shape := range append(filestest.Unusual, filestest.Usual) {
		b.Run(shape.Name, func(b *testing.B) {
			source := newWorld(b)
			conversations, paths := shape.Fill(b, 1, source.home, *logMegabytes<<20)
			debug.FreeOSMemory()
			stop := peakMemory()
			for b.Loop() {
				w := newWorld(b)
				w.env = source.env.With("REINS_JUNIE_IDE_ROOTS=" + source.home)
				require.Equal(b, conversations, w.importAll().Added)
			}
			b.ReportMetric(stop(), "peak-Go-MiB")
			jq, start := exec.CommandContext(b.Context(), "jq", append([]string{"-c", ".kind"}, paths...)...), time.Now()
			if jq.Err == nil {
				require.NoError(b, jq.Run())
				b.ReportMetric(time.Since(start).Seconds()/b.Elapsed().Seconds()*float64(b.N), "times-jq")
			}
		})
	}
}

func BenchmarkImportAgain(b *testing.B) {
	const sessions = 2000
	w := newWorld(b)
	filestest.NewGenerator(1).QuietSessions(b, w.home, sessions)
	w.importAll()
	for b.Loop() {
		require.Equal(b, sessions, w.importAll().Unchanged)
	}
}

// BenchmarkSearch looks through 200,000 items for one or two words, picked as often as they occur.
func BenchmarkSearch(b *testing.B) {
	const sessions, queries = 2000, 200
	w := newWorld(b)
	filestest.NewGenerator(1).QuietSessions(b, w.home, sessions)
	w.importAll()
	g := filestest.NewGenerator(1)
	var times []time.Duration
	for b.Loop() {
		for i := range queries {
			query, start := api.HistoryQuery{Text: g.Text(1 + i%2), Limit: 30}, time.Now()
			w.list(query)
			times = append(times, time.Since(start))
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
}
