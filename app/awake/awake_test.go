package awake

import (
	"context"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"reins/internal/notify"
	"reins/internal/settings"
	"reins/internal/store"
)

func TestTheLockFollowsTabsPowerAndTheSetting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
		require.NoError(t, err)
		defer db.Close()
		saved, err := settings.Open(t.Context(), db)
		require.NoError(t, err)
		var locks atomic.Int32
		var busy, battery atomic.Bool
		var tabs notify.Signal
		k := New(saved, nil)
		k.onMains = func() bool { return !battery.Load() }
		k.inhibit = func() (func(), error) { locks.Add(1); return func() { locks.Add(-1) }, nil }
		ctx, quit := context.WithCancel(t.Context())
		go k.Run(ctx, busy.Load, tabs.Next)

		choose := func(mode string) func() { return func() { require.NoError(t, saved.Set(Setting, mode)) } }
		for i, step := range []struct {
			do    func()
			locks int32
		}{
			{func() {}, 0},
			{func() { busy.Store(true); tabs.Notify() }, 1},
			{tabs.Notify, 1},
			{choose(Never), 0},
			{func() { busy.Store(false); choose(OnMains)() }, 1},
			{func() { battery.Store(true); time.Sleep(powerPoll) }, 0},
			{func() { busy.Store(true); tabs.Notify() }, 1},
			{quit, 0},
		} {
			step.do()
			synctest.Wait()
			require.Equal(t, step.locks, locks.Load(), "step %d", i)
		}
	})
}
