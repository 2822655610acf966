// Package bench measures the real binary against Reins's speed and memory
// targets. Run it with `make bench`; docs/performance.md has the figures.
package bench

import (
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/e2e/harness"
	"reins/e2e/harness/world"
)

var (
	small = flag.Bool("small", false, "use tiny inputs, only to show that the benchmarks still work")
	seed  = flag.Int("seed", 1, "the seed of every input")
)

type target struct {
	name, unit string
	// limit is the least figure that misses.
	limit float64
}

// targets are in the order of the report.
var targets = []target{
	{"Installed size", "MiB", 55},
	{"Start to the first HTTP 200", "ms", 100},
	{"Start with 200 stored tabs", "ms", 100},
	{"Idle memory, headless build", "MiB", 25},
	{"Idle memory, with the tray", "MiB", 40},
	{"Idle CPU", "%", 0.05},
	{"Idle wakeups", "/s", 1},
	{"Phone, empty cache: bytes", "KB", 80},
	{"Phone, empty cache: time", "ms", 1200},
	{"Phone: tap a 5,000-item tab", "ms", 400},
	{"Phone: tap a 50,000-item tab", "ms", 400},
	{"Phone: open that tab by link, empty cache", "ms", 1500},
	{"Stream to the socket, p50", "ms", 2},
	{"Stream to the socket, p99", "ms", 10},
	{"Stream to the DOM, p50", "ms", 15},
	{"Stream to the DOM, p99", "ms", 35},
	{"Stream to the DOM, phone's CPU, p50", "ms", 30},
	{"Stream to the DOM, phone's CPU, p99", "ms", 100},
	{"20,000 chunks in the DOM", "ms", 500},
	{"20,000 chunks in the DOM, phone's CPU", "ms", 1500},
	{"Phone: wake to caught up, 500 items missed", "ms", 600},
	{"Phone: key press to paint while streaming, p99", "ms", 50},
	{"50 tabs to 5 clients, p99", "ms", 50},
	{"50 tabs to 5 clients, memory", "MiB", 100},
	{"reins hook, p95", "ms", 30},
	{"Checkpoint of 50,000 files, against git status", "x", 1.5},
	{"Import of 1 GB, against jq", "x", 0.5},
	{"Import of 1 GB, memory", "MiB", 100},
	{"Import again, 2,000 sessions", "ms", 300},
	{"Search of 200,000 items, p95", "ms", 50},
}

// harderCases hold other builds, moments and inputs to the same limits.
func harderCases() []target {
	cases := []target{
		{"Idle memory, reins serve from the full build", "MiB", 25},
		{"Idle memory after work, headless build", "MiB", 25},
		{"Idle memory after work, with the tray", "MiB", 40},
		{"Idle CPU after work", "%", 0.05},
		{"Idle wakeups after work", "/s", 1},
	}
	for _, shape := range filestest.Unusual {
		name := "Import of 250 MB " + shape.Name
		cases = append(cases, target{name + ", against jq", "x", 0.5}, target{name + ", memory", "MiB", 100})
	}
	return cases
}

var figures = map[string]float64{}

func TestMain(m *testing.M) { harness.Main(m) }

// BenchmarkTargets is meant for -benchtime=1x: each part takes its own samples.
func BenchmarkTargets(b *testing.B) {
	buildRelease(b)
	ranAll := true
	for _, part := range []struct {
		name    string
		measure func(*testing.B)
	}{
		{"start", measureStart}, {"idle", measureIdle}, {"stream", measureStream}, {"crowd", measureCrowd},
		{"page", measurePage}, {"hook", measureHook}, {"checkpoint", measureCheckpoint},
		{"import", measureImport}, {"shapes", measureShapes}, {"search", measureSearch},
	} {
		before := len(figures)
		b.Run(part.name, part.measure)
		ranAll = ranAll && len(figures) > before
	}
	printFigures(targets)
	printFigures(harderCases())
	if ranAll {
		require.Len(b, figures, len(targets)+len(harderCases()), "a figure has no target, or a target no figure")
	}
}

func printFigures(targets []target) {
	fmt.Println("\n| Measure | Figure | Target | Verdict |\n|---|---|---|---|")
	for _, target := range targets {
		figure, measured := figures[target.name]
		verdict := "met"
		switch {
		case !measured:
			continue
		case *small:
			verdict = "none: small inputs"
		case figure >= target.limit:
			verdict = "**missed**"
		}
		text := fmt.Sprintf("%.3g", figure)
		if figure >= 100 {
			text = rounded(figure)
		}
		fmt.Printf("| %s | %s %s | %g %s | %s |\n", target.name, text, target.unit, target.limit, target.unit, verdict)
	}
}

// size picks the real size of an input, or the tiny one.
func size[T any](full, tiny T) T {
	if *small {
		return tiny
	}
	return full
}

func buildRelease(b *testing.B) {
	install(b, "reins-release")
	require.NoError(b, world.BuildProgram("panel", "./e2e/standin/panel"))
}

// install builds Reins as users get it, and returns its path.
func install(b *testing.B, name string, flags ...string) string {
	require.NoError(b, world.BuildProgram(name, append(flags, "-trimpath", "-ldflags=-s -w", ".")...))
	// The linker leaves a program cached in large blocks, which count as resident whole. An installed one is read from disk.
	require.NoError(b, exec.Command("sh", "-c", `sync "$0" && dd if="$0" iflag=nocache count=0`, world.Program(name)).Run())
	return world.Program(name)
}

// release returns a workstation with the binary that users get, not yet started.
func release(b *testing.B) *harness.Reins {
	r := harness.New(b)
	r.Binary = world.Program("reins-release")
	delete(r.Env, "JUNIE_STANDIN_LOG")
	return r
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// timed returns how many milliseconds each of n runs took.
func timed(n int, run func()) []float64 {
	samples := make([]float64, n)
	for i := range samples {
		start := time.Now()
		run()
		samples[i] = milliseconds(time.Since(start))
	}
	return samples
}

func percentile(samples []float64, p int) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)*p+99)/100-1]
}
