package app

import (
	"context"
	"log/slog"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// quietTime is longer than the pauses in a conversation, which would only fill the caches again.
	quietTime = 30 * time.Second
	// quietBytes is far more than heartbeats allocate in that time. Less than workBytes is not worth freeing.
	quietBytes, workBytes = 512 << 10, 4 << 20
)

// startResting hands memory back after work. Go and SQLite would each keep theirs for the next time.
func (a *App) startResting(ctx context.Context) error {
	a.background(ctx, func(ctx context.Context) {
		afterWork(ctx, allocatedBytes, func() {
			if err := a.DB.Shrink(ctx); err != nil && ctx.Err() == nil {
				slog.Info("cannot free the database's caches", "cause", err)
			}
			runtime.GC() // pooled buffers outlive one collection
			debug.FreeOSMemory()
		})
	})
	return nil
}

// afterWork calls rest once each time that work is followed by quiet. Every kind of work allocates, so no part has to report its own.
func afterWork(ctx context.Context, allocated func() uint64, rest func()) {
	atRest := allocated()
	before := atRest
	for ticks := time.Tick(quietTime); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now := allocated()
		if now-before < quietBytes && now-atRest >= workBytes {
			rest()
			atRest = now
		}
		before = now
	}
}

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
