package bench

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/standin/script"
	"reins/internal/api"
)

var pageCPU = flag.Bool("page-cpu", false, "time the page by its thread's CPU time, unthrottled, which a busy machine disturbs less")

// reading is one feature through one interface, at one size. Times are in milliseconds and memory in MiB; 0 is not measured.
type reading struct{ time, cpu, memory, clientMemory float64 }

// scaleRow has a reading for each size.
type scaleRow struct {
	feature, through string
	readings         []reading
}

// scaled is a workstation that holds some multiple of the usual amount of everything.
type scaled struct {
	*harness.Reins
	b      *testing.B
	times  int
	writer script.Writer
	rows   *[]*scaleRow
	// before, if set, runs untimed ahead of each sample of the next row.
	before func()
	// samples is how many the next row takes.
	samples int
	// clientMemory is the peak of the commands that the present row has run.
	clientMemory float64
}

// BenchmarkScale is meant for -benchtime=1x, like BenchmarkTargets.
func BenchmarkScale(b *testing.B) {
	buildRelease(b)
	var rows []*scaleRow
	for _, part := range []struct {
		name    string
		measure func(*scaled)
	}{
		{"tabs", scaleTabs}, {"transcript", scaleTranscript}, {"repository", scaleRepository},
		{"history", scaleHistory}, {"project", scaleProject}, {"team", scaleTeam},
	} {
		for _, times := range size([]int{1, 10}, []int{1}) {
			b.Run(fmt.Sprintf("%s/%dx", part.name, times), func(b *testing.B) {
				part.measure(&scaled{Reins: release(b), b: b, times: times, writer: script.NewWriter(*seed), rows: &rows})
			})
		}
	}
	printScale(rows)
}

func printScale(rows []*scaleRow) {
	fmt.Println("\n| Feature, at its usual size | Through | Time, ms | Reins's CPU, ms | Reins's memory, MiB | Client's memory, MiB |")
	fmt.Println("|---|---|---|---|---|---|")
	first := func(feature string) int {
		return slices.IndexFunc(rows, func(row *scaleRow) bool { return row.feature == feature })
	}
	for _, row := range slices.SortedStableFunc(slices.Values(rows), func(a, b *scaleRow) int { return first(a.feature) - first(b.feature) }) {
		usual, large := row.readings[0], append(row.readings, reading{})[1]
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", row.feature, row.through, growth(usual.time, large.time),
			growth(usual.cpu, large.cpu), growth(usual.memory, large.memory), growth(usual.clientMemory, large.clientMemory))
	}
}

func growth(usual, large float64) string {
	switch {
	case usual == 0:
		return ""
	case large == 0:
		return rounded(usual)
	}
	return fmt.Sprintf("%s → %s (%.1fx)", rounded(usual), rounded(large), large/usual)
}

func rounded(figure float64) string {
	if figure < 10 {
		return fmt.Sprintf("%.1f", figure)
	}
	return fmt.Sprintf("%.0f", figure)
}

// count scales the usual amount of something.
func (s *scaled) count(usual int) int { return size(usual*s.times, usual/20+2) }

func (s *scaled) record(feature, through string, taken reading) {
	_, taken.memory = s.Memory()
	s.forgetPeak()
	at := slices.IndexFunc(*s.rows, func(row *scaleRow) bool { return row.feature == feature && row.through == through })
	if at < 0 {
		at, *s.rows = len(*s.rows), append(*s.rows, &scaleRow{feature: feature, through: through})
	}
	(*s.rows)[at].readings = append((*s.rows)[at].readings, taken)
}

// forgetPeak has Linux count Reins's peak memory from now.
func (s *scaled) forgetPeak() {
	require.NoError(s.b, os.WriteFile(s.Proc("clear_refs"), []byte("5"), 0))
}

// cpu is how many milliseconds Reins's threads have run, or 0 if it is not running.
func (s *scaled) cpu() float64 {
	if s.Server == nil {
		return 0
	}
	_, ran := activity(s.Reins)
	return milliseconds(ran)
}

// each has the next row take so many samples, with a step before each.
func (s *scaled) each(samples int, before func()) *scaled {
	s.samples, s.before = samples, before
	return s
}

// row records the median of an action's samples.
func (s *scaled) row(feature, through string, action func()) {
	if s.before == nil {
		s.each(5, func() {})
	}
	var times, cpu []float64
	s.clientMemory = 0
	s.forgetPeak()
	for range size(s.samples, 1) {
		s.before()
		ran := s.cpu()
		times = append(times, timed(1, action)...)
		cpu = append(cpu, s.cpu()-ran)
	}
	s.before = nil
	s.record(feature, through, reading{time: percentile(times, 50), cpu: percentile(cpu, 50), clientMemory: s.clientMemory})
}

// call returns a reply that must hold a text.
func (s *scaled) call(method, path string, body any, want string) string {
	reply, err := s.API().Open(s.b.Context(), method, path, body)
	require.NoError(s.b, err)
	defer reply.Close()
	text, err := io.ReadAll(reply)
	require.NoError(s.b, err)
	s.mustHold(string(text), want)
	return string(text)
}

// mustHold quotes only the start of a text, which can be a whole transcript.
func (s *scaled) mustHold(text, want string) {
	if !strings.Contains(text, want) {
		s.b.Fatalf("no %q in %.2000s", want, text)
	}
}

// run runs a command whose output must hold a text, and notes its memory.
func (s *scaled) run(stdin, want string, args ...string) {
	var output strings.Builder
	cmd := s.Command(s.Binary, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &output, &output
	require.NoError(s.b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	// The peak that wait4 reports would be this program's own, from before the exec.
	for status := fmt.Sprintf("/proc/%d/status", cmd.Process.Pid); ; {
		select {
		case err := <-ended:
			require.NoError(s.b, err, "reins %q: %.2000s", args, &output)
			s.mustHold(output.String(), want)
			return
		case <-time.After(2 * time.Millisecond):
			s.clientMemory = max(s.clientMemory, float64(harness.StatusField(status, "VmHWM"))/1024)
		}
	}
}

func (s *scaled) get(feature, path, want string) {
	s.row(feature, "API", func() { s.call(http.MethodGet, path, nil, want) })
}

func (s *scaled) command(feature, want string, args ...string) {
	s.row(feature, "Command", func() { s.run("", want, args...) })
}

// page runs the part of scale.bench.ts with a title. Its figures are named by the keys of features.
func (s *scaled) page(title string, facts, features map[string]string) {

	facts["PAGE_CPU"] = fmt.Sprint(*pageCPU)
	facts["PHONE"] = harness.JSON[struct{ URL string }](s.Reins, "pair").URL
	facts["DESKTOP"] = s.Run("open", "--print")
	s.forgetPeak()
	inBrowser(s.b, "scale.bench.ts", " "+title+"$", facts, func(figure pageFigure) {
		require.Contains(s.b, features, figure.Name)
		s.record(features[figure.Name], "Page", reading{time: figure.Value, clientMemory: figure.Heap})
		delete(features, figure.Name)
	})
	require.Empty(s.b, features, "the page did not measure these")
}

// firstEvent is what a client gets as it connects.
func (s *scaled) firstEvent(subscription api.Subscription, wanted func(api.Event) bool) {
	for event, err := range s.API().Events(s.b.Context(), subscription) {
		require.NoError(s.b, err)
		if wanted(event) {
			return
		}
	}
}
