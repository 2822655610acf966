// Package awake keeps the machine from sleeping while it is needed. The screen may still turn off.
package awake

import (
	"context"
	"log/slog"
	"time"

	"reins/internal/notify"
	"reins/internal/proc"
	"reins/internal/settings"
)

// Setting chooses when to keep the machine awake.
const Setting = "keepAwake"

// The values of Setting.
const (
	Never   = "never"
	Working = "working"
	OnMains = "mains"
)

// powerPoll is how often the power source is read while the setting depends on it: well within any idle timeout.
const powerPoll = time.Minute

// Keeper holds the system's sleep inhibitor while it is wanted.
type Keeper struct {
	settings *settings.Settings
	chosen   notify.Signal
	onMains  func() bool
	inhibit  func() (release func(), err error)
}

// New defines the setting.
func New(config *settings.Settings, supervisor *proc.Supervisor) *Keeper {
	k := &Keeper{settings: config, onMains: onMains, inhibit: func() (func(), error) { return inhibit(supervisor) }}
	config.Define(settings.Definition{
		Key: Setting, Help: "Keep the machine awake: never, while a tab works or waits, or also whenever it is on mains power",
		Default: Working, Choices: []string{Never, Working, OnMains}, Changed: func(string) { k.chosen.Notify() },
	})
	return k
}

// Run follows the tabs until ctx ends. changed returns a channel that closes when busy may have changed.
func (k *Keeper) Run(ctx context.Context, busy func() bool, changed func() <-chan struct{}) {
	var release func()
	for warned := false; ; {
		tabs, chosen, mode := changed(), k.chosen.Next(), k.settings.Get(Setting)
		wanted := ctx.Err() == nil && mode != Never && (busy() || mode == OnMains && k.onMains())
		if wanted && release == nil {
			var err error
			if release, err = k.inhibit(); err != nil {
				release = func() {} // Tried again for the next stretch of work.
				if !warned {
					slog.Warn("cannot keep the machine awake", "cause", err)
				}
				warned = true
			}
		} else if !wanted && release != nil {
			release()
			release = nil
		}
		if ctx.Err() != nil && release == nil {
			return
		}
		var poll <-chan time.Time
		if mode == OnMains {
			poll = time.After(powerPoll)
		}
		select {
		case <-ctx.Done():
		case <-tabs:
		case <-chosen:
		case <-poll:
		}
	}
}
