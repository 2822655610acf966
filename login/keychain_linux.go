package login

import (
	"slices"

	"github.com/godbus/dbus/v5"
)

// keychainPresent looks for a Secret Service. Left to itself, the library would start a bus where there is none.
func keychainPresent() bool {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return false
	}
	defer func() { _ = bus.Close() }()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return false
	}
	return slices.ContainsFunc([]string{"ListNames", "ListActivatableNames"}, func(method string) bool {
		var names []string
		err := bus.BusObject().Call("org.freedesktop.DBus."+method, 0).Store(&names)
		return err == nil && slices.Contains(names, "org.freedesktop.secrets")
	})
}
