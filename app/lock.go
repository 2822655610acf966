package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/gofrs/flock"

	"reins/internal/api"
)

const (
	// lockPatience outlasts a holder that is on its way out: a Reins that is quitting, or the child
	// of a crashed one, which shares the lock from its fork until it starts its program.
	lockPatience = 3 * time.Second
	lockRetry    = 100 * time.Millisecond
)

// ErrRunning means that another Reins holds the data folder.
var ErrRunning = errors.New("reins is already running for this data folder; `reins open` shows it")

func (a *App) lockFolder(ctx context.Context) error {
	if err := os.MkdirAll(a.options.DataDir, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder; set REINS_HOME to one that you can write to: %w", err)
	}
	lock := flock.New(a.path("reins.lock"))
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(lockRetry) {
		if locked, err := lock.TryLock(); err != nil {
			return fmt.Errorf("cannot lock the data folder; set REINS_HOME to one that you can write to: %w", err)
		} else if locked {
			break
		}
		if time.Now().After(deadline) || a.anotherAnswers(ctx, deadline) {
			return ErrRunning
		}
	}
	a.atClose(lock.Unlock)
	// Whoever can open the socket in it can run commands as the user.
	if err := os.Chmod(a.options.DataDir, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder private; set REINS_HOME to one that you own: %w", err)
	}
	a.startLog()
	return nil
}

func (a *App) anotherAnswers(ctx context.Context, deadline time.Time) bool {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	return api.NewClient(a.options.DataDir).Do(ctx, http.MethodGet, "/api/status", nil) == nil
}
