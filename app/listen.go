package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"

	"reins/internal/home"
	"reins/internal/settings"
	"reins/server"
	"reins/server/auth"
)

const (
	defaultPort = 7345
	portFact    = "desktopPort"
)

// listen opens the three doors: the desktop's on loopback, the phone's if one is paired, and the socket for commands.
func (a *App) listen(ctx context.Context) error {
	a.server = server.New(a.options.Version, &a.Services)
	compressed, err := a.server.Compressed()
	if err != nil {
		return err
	}
	desktop, err := a.listenOnLoopback(ctx)
	if err != nil {
		return err
	}
	a.URL = "http://" + desktop.Addr().String()
	a.serve(desktop, a.Auth.Guard(auth.Site{Owns: auth.Loopback, PublicURL: a.Phone.PublicURL}, compressed))
	a.Phone.Start(compressed)
	a.background(ctx, a.Phone.Run)
	socket, err := home.Listen(ctx, a.options.DataDir)
	if err != nil {
		return fmt.Errorf("cannot open the socket for commands: %w", err)
	}
	a.serve(socket, a.Auth.Owner(a.server))
	return nil
}

func (a *App) serve(listener net.Listener, handler http.Handler) {
	door := auth.NewServer(handler)
	go func() {
		if err := door.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("stopped listening", "address", listener.Addr().String(), "cause", err)
		}
	}()
	a.atClose(door.Close)
}

func (a *App) usualPort() int { return cmp.Or(settings.Recall[int](a.Settings, portFact), defaultPort) }

// listenOnLoopback keeps to one port where it can, since a browser keeps its drafts by address.
func (a *App) listenOnLoopback(ctx context.Context) (net.Listener, error) {
	on := func(port int) (net.Listener, error) {
		return new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
	}
	if port := a.options.Port; port != nil {
		listener, err := on(*port)
		if err != nil {
			return nil, fmt.Errorf("cannot use port %d; choose another with --port, or 0 for any free one: %w", *port, err)
		}
		return listener, nil
	}
	if listener, err := on(a.usualPort()); err == nil {
		return listener, nil
	}
	listener, err := on(0)
	if err != nil {
		return nil, err
	}
	if err := a.Settings.Remember(portFact, listener.Addr().(*net.TCPAddr).Port); err != nil {
		slog.Warn("cannot save the port", "cause", err)
	}
	return listener, nil
}
