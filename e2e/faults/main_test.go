// Package faults holds Reins to its promises under crashes, bad networks, bad
// disks, bad agents, bad input and load. `make soak` runs the long versions.
package faults

import (
	"flag"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
)

var (
	soakFor = flag.Duration("soak-for", 30*time.Minute, "how long the long load test lasts")
	seed    = flag.Uint64("seed", 1, "the seed of every random choice")
)

func TestMain(m *testing.M) { harness.Main(m) }

// scaled picks the size for this kind of run.
func scaled[T any](short, long T) T {
	if os.Getenv("REINS_SOAK") != "" {
		return long
	}
	return short
}

// random returns one of a test's independent, repeatable sources.
func random(stream int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(stream))) }

func fullTab(r *harness.Reins) *harness.Tab { return r.NewTab("junie", "--level", "full") }

// prompts returns the last line of each message that reached the agent, in order of arrival.
func prompts(r *harness.Reins) []string {
	var lines []string
	for _, record := range r.JunieLog("frame.params.prompt") {
		text := record.Get("frame.params.prompt|@reverse|0.text").Str
		lines = append(lines, text[strings.LastIndexByte(text, '\n')+1:])
	}
	return lines
}

// spawnGrandchild has the tab's agent leave a process running, and returns both pids.
func spawnGrandchild(t *testing.T, r *harness.Reins, tab *harness.Tab) []int {
	t.Helper()
	name := "grandchild-" + tab.ID
	tab.Ask("spawn " + name + "\nsay started")
	grandchild, err := strconv.Atoi(strings.TrimSpace(r.Read(name)))
	require.NoError(t, err)
	require.True(t, harness.Alive(grandchild))
	return []int{tab.Info().PID, grandchild}
}

func waitGone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		harness.Until(t, "process "+strconv.Itoa(pid)+" has ended", func() bool { return !harness.Alive(pid) })
	}
}
