//go:build !windows && !darwin

package desktop

import (
	"context"
	"strings"

	"github.com/godbus/dbus/v5"
)

// Notify shows a desktop notification.
func Notify(ctx context.Context, title, body string) error {
	// A connection of its own: the tray stops following its panel at the first signal it does not expect.
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer func() { _ = bus.Close() }()
	if err := bus.Auth(nil); err != nil {
		return err
	}
	if err := bus.Hello(); err != nil {
		return err
	}
	// A body is markup, and a title is not.
	body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	const service, defaultTimeout = "org.freedesktop.Notifications", int32(-1)
	return bus.Object(service, "/org/freedesktop/Notifications").CallWithContext(ctx, service+".Notify", 0,
		"Reins", uint32(0), "", title, body, []string{}, map[string]dbus.Variant{}, defaultTimeout).Err
}
