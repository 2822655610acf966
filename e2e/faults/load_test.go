package faults

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
)

// streamRound has every tab stream a turn, watched by clients that connect for just this round.
func streamRound(t *testing.T, r *harness.Reins, tabs []*harness.Tab, clients int) {
	ctx, hangUp := context.WithCancel(t.Context())
	var watchers sync.WaitGroup
	for i := range clients {
		watchers.Go(func() {
			m := &mirror{Subscription: api.Subscription{Tab: tabs[i%len(tabs)].ID}}
			for event, err := range r.API().Events(ctx, m.Subscription) {
				if err == nil {
					assert.NoError(t, m.apply(event))
				}
			}
		})
	}
	defer watchers.Wait()
	defer hangUp()
	messages := make([]string, len(tabs))
	for i, tab := range tabs {
		messages[i] = tab.Post(scaled("stream 20 50", "stream 500 50") + "\nitems 10")
	}
	for i, tab := range tabs {
		require.False(t, tab.WaitTurn(messages[i]).Failed)
	}
}

func openFiles(t *testing.T, r *harness.Reins) int {
	files, err := os.ReadDir(r.Proc("fd"))
	require.NoError(t, err)
	return len(files)
}

// It runs alone, so that a soak measures nothing else.
func TestMemoryAndFileHandlesLevelOffUnderLoad(t *testing.T) {
	r := harness.Start(t)
	tabs := make([]*harness.Tab, scaled(8, 50))
	for i := range tabs {
		tabs[i] = fullTab(r)
	}
	var memory []float64
	var files []int
	for start := time.Now(); len(memory) < 8 || time.Since(start) < scaled(0, *soakFor); {
		streamRound(t, r, tabs, 20)
		now, _ := r.Memory()
		memory, files = append(memory, now), append(files, openFiles(t, r))
	}
	t.Logf("after each round, MiB: %.0f\nopen files: %d", memory, files)
	// The first quarter warms the caches, and a steady leak shows between the second and the last.
	// The least of the last leaves out garbage not yet collected.
	quarter := len(memory) / 4
	require.Less(t, slices.Min(memory[3*quarter:]), slices.Max(memory[quarter:2*quarter])*scaled(1.25, 1.05))
	// Pools of connections vary a little. A leak of one for each tab, turn or client is more than this.
	slack := len(tabs) - 1
	harness.Until(t, "the last round's connections have closed", func() bool { return openFiles(t, r) <= slices.Max(files[:2*quarter])+slack })

	for _, tab := range tabs {
		tab.Do("close")
	}
	require.LessOrEqual(t, goroutinesAtDeath(r), goroutinesAtDeath(harness.Start(t))+slack)
}

// goroutinesAtDeath counts Reins's own goroutines in the dump that SIGQUIT makes Go print.
func goroutinesAtDeath(r *harness.Reins) int {
	_ = r.Stop(syscall.SIGQUIT)
	r.Server = nil
	dump := r.Read(r.Output())
	return strings.Count(dump, "\ncreated by ") - strings.Count(dump, "\ncreated by runtime.")
}
