package history_test

import (
	"flag"
	"fmt"
	"math"
	"os/exec"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/internal/api"
)

var logMegabytes = flag.Int("log-mb", 100, "how many megabytes of logs BenchmarkImport reads")

// generate writes sessions of so many turns each, and returns the paths of their logs.
func generate(w *world, sessions, turns int, turn func(*filestest.Generator, *filestest.Log)) (logs []string) {
	g := filestest.NewGenerator(1)
	for i := range sessions {
		id, log := fmt.Sprintf("session-%05d", i), filestest.NewLog()
		log.Save(w.t, w.home, id, g.Text(6), fmt.Sprintf("/work/project-%d", i%20))
		logs = append(logs, w.file(id, "events.jsonl"))
		for range turns {
			turn(g, log)
			filestest.Append(w.t, logs[i], log.String())
			log.Reset()
		}
	}
	return logs
}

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
	const all = math.MaxInt
	for _, shape := range []struct {
		name          string
		turn          func(*filestest.Generator, *filestest.Log)
		turnsInOneLog int
	}{
		{"usual", (*filestest.Generator).UsualTurn, 8},
		{"one-log", (*filestest.Generator).UsualTurn, all},
		{"one-turn", (*filestest.Generator).UsualTurn, 1},
		{"large-files", (*filestest.Generator).EditingTurn, 4},
		{"long-outputs", (*filestest.Generator).PrintingTurn, 4},
		{"running-outputs", (*filestest.Generator).StreamingTurn, 4},
		{"states", (*filestest.Generator).StatefulTurn, 4},
	} {
		b.Run(shape.name, func(b *testing.B) {
			source, sample := newWorld(b), filestest.NewLog()
			shape.turn(filestest.NewGenerator(1), sample)
			turns := *logMegabytes << 20 / sample.Len()
			sessions := max(1, turns/shape.turnsInOneLog)
			logs := generate(source, sessions, turns/sessions, shape.turn)
			stop := peakMemory()
			for b.Loop() {
				w := newWorld(b)
				w.env = source.env
				require.Equal(b, sessions, w.importAll().Added)
			}
			b.ReportMetric(stop(), "peak-Go-MiB")
			jq, start := exec.CommandContext(b.Context(), "jq", append([]string{"-c", ".kind"}, logs...)...), time.Now()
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
	generate(w, sessions, 1, (*filestest.Generator).QuietTurn)
	w.importAll()
	for b.Loop() {
		require.Equal(b, sessions, w.importAll().Unchanged)
	}
}

// BenchmarkSearch looks through 200,000 items for one or two words, picked as often as they occur.
func BenchmarkSearch(b *testing.B) {
	const sessions, turns, queries = 2000, 12, 200
	w := newWorld(b)
	generate(w, sessions, turns, (*filestest.Generator).QuietTurn)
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
