package app

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

func TestReinsRestsOnceAfterEachSpellOfWork(t *testing.T) {
	const start, work, heartbeat = 5 << 20, 5 << 20, 8 << 10
	periods := []uint64{start, heartbeat, work, work, heartbeat, heartbeat, heartbeat, work, 0, 0}
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		var total uint64
		var rests []int
		period := -1
		afterWork(ctx, func() uint64 {
			if period++; period == len(periods)-1 {
				stop()
			}
			total += periods[period]
			return total
		}, func() { rests = append(rests, period) })
		require.Equal(t, []int{4, 8}, rests)
	})
}
