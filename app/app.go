// Package app wires Reins together and runs it.
package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"gopkg.in/natefinch/lumberjack.v2"

	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/server"
	"reins/server/auth"
	"reins/tabs"
)

// Options say how to run.
type Options struct {
	Version string
	DataDir string
	// Port is the desktop's, on loopback. Nil keeps the one used last, and 0 picks a free one.
	Port *int
	// PhoneAddr is where the phone's listener binds, as HOST:PORT. Empty is every private address.
	PhoneAddr string
}

// App is a running Reins.
type App struct {
	server.Services
	// URL is the desktop's address.
	URL string

	options    Options
	supervisor *proc.Supervisor
	server     *server.Server
	endings    []func() error
	// damaged is set if the database must be set aside, and warning tells the user so.
	damaged bool
	warning string
}

// Start takes the data folder and starts every part. It returns once Reins is listening.
func Start(ctx context.Context, options Options) (*App, error) {
	go proc.LoginEnv() // the first agent needs it, and a shell can be slow
	a, err := (&App{options: options}).start(ctx)
	// Any part may be the first to read a damaged page.
	if store.Damaged(err) {
		return (&App{options: options, damaged: true}).start(ctx)
	}
	return a, err
}

func (a *App) start(ctx context.Context) (*App, error) {
	for _, start := range []func(context.Context) error{
		a.lockFolder,
		a.openStore,
		a.startAgents,
		a.startTabs,
		a.startProject,
		a.startCard,
		a.startReview,
		a.startHistory,
		a.startReach,
		a.startTeam,
		a.listen,
		a.startResting,
	} {
		if err := start(ctx); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	slog.Info("started", "version", a.options.Version, "url", a.URL)
	return a, nil
}

// Close ends the parts in the reverse of the order that they started in.
func (a *App) Close() (err error) {
	for _, end := range slices.Backward(a.endings) {
		err = errors.Join(err, end())
	}
	return err
}

func (a *App) atClose(end func() error) { a.endings = append(a.endings, end) }

// background runs a part until Reins closes.
func (a *App) background(ctx context.Context, run func(context.Context)) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { run(ctx) })
	a.atClose(func() error {
		cancel()
		running.Wait()
		return nil
	})
}

// path returns the place of a file in the data folder.
func (a *App) path(name string) string { return filepath.Join(a.options.DataDir, name) }

// startLog sends everything to a rotating file, and warnings to stderr too.
func (a *App) startLog() {
	const fileMiB, oldFiles = 5, 2
	file := &lumberjack.Logger{Filename: a.path("reins.log"), MaxSize: fileMiB, MaxBackups: oldFiles}
	at := func(level slog.Level, w io.Writer) slog.Handler {
		return slog.NewTextHandler(w, &slog.HandlerOptions{Level: level})
	}
	slog.SetDefault(slog.New(slog.NewMultiHandler(at(slog.LevelInfo, file), at(slog.LevelWarn, os.Stderr))))
	a.atClose(file.Close)
}

func (a *App) openStore(ctx context.Context) (err error) {
	if a.damaged {
		kept, err := store.SetAside(a.path("reins.db"))
		if err != nil {
			return err
		}
		a.warning = "The database was damaged, so Reins started with an empty one. The old one is kept as " + kept
		slog.Warn(a.warning)
	}
	if a.DB, err = store.Open(a.path("reins.db")); err != nil {
		return err
	}
	a.atClose(a.DB.Close)
	a.Topics, a.Status = &notify.Topics{}, a.status
	if a.Settings, err = settings.Open(ctx, a.DB); err != nil {
		return err
	}
	a.Auth, err = auth.New(a.DB, a.Topics)
	return err
}

func (a *App) startTabs(ctx context.Context) (err error) {
	if a.Tabs, err = tabs.Open(ctx, a.DB, a.Settings, a.Catalog, a.path("attachments")); err == nil {
		a.atClose(a.Tabs.Shutdown)
	}
	return err
}

func (a *App) status() api.Status {
	return api.Status{Version: a.options.Version, PID: os.Getpid(), URL: a.URL, PhoneURL: a.Phone.URL(), Banner: cmp.Or(a.warning, os.Getenv("REINS_BANNER"))}
}
