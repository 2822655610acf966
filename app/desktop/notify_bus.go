//go:build !windows && !darwin

package desktop

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	service, servicePath = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
	// bodyAction is the specification's name for a click on the notification itself.
	bodyAction = "default"
	// answerTime bounds the wait for a desktop that hangs.
	answerTime = 20 * time.Second
)

// Notify shows a desktop notification.
func Notify(ctx context.Context, title, body string) error {
	return NotifyToOpen(ctx, title, body, nil)
}

// NotifyToOpen shows a notification that calls open when it is clicked, and is withdrawn when ctx ends.
func NotifyToOpen(ctx context.Context, title, body string, open func()) error {
	// A connection of its own: the tray stops following its panel at the first signal it does not expect.
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	hangUp := func() { _ = bus.Close() }
	defer time.AfterFunc(answerTime, hangUp).Stop()
	var actions []string
	signals := make(chan *dbus.Signal, 1)
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err == nil && open != nil {
		actions = []string{bodyAction, "Open"}
		bus.Signal(signals)
		err = bus.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchInterface(service))
	}
	var id uint32
	if err == nil {
		// A body is markup, and a title is not.
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
		const defaultTimeout = int32(-1)
		err = bus.Object(service, servicePath).Call(service+".Notify", 0,
			"Reins", uint32(0), "", title, body, actions, map[string]dbus.Variant{}, defaultTimeout).Store(&id)
	}
	if err != nil || open == nil {
		return errors.Join(err, bus.Close())
	}
	go func() {
		defer hangUp()
		awaitClick(ctx, bus, signals, id, open)
	}()
	return nil
}

// awaitClick does not end at NotificationClosed: signals may overtake each other, and some
// desktops keep a notification that has timed out in a list, where it can still be clicked.
func awaitClick(ctx context.Context, bus *dbus.Conn, signals <-chan *dbus.Signal, id uint32, open func()) {
	for {
		select {
		case signal, connected := <-signals:
			if !connected {
				return
			}
			if signal.Name == service+".ActionInvoked" && len(signal.Body) > 0 && signal.Body[0] == id {
				open()
			}
		case <-ctx.Done():
			closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerTime)
			bus.Object(service, servicePath).CallWithContext(closing, service+".CloseNotification", 0, id)
			cancel()
			return
		}
	}
}
