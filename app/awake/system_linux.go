package awake

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"

	"reins/internal/proc"
)

// busDeadline is far above logind's usual few milliseconds.
const busDeadline = 5 * time.Second

// inhibit takes a logind lock, which lasts while its descriptor is open, and so ends with a crash too.
func inhibit(*proc.Supervisor) (func(), error) {
	ctx, cancel := context.WithTimeout(context.Background(), busDeadline)
	defer cancel()
	bus, err := dbus.ConnectSystemBus(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer bus.Close()
	var lock dbus.UnixFD
	err = bus.Object("org.freedesktop.login1", "/org/freedesktop/login1").
		CallWithContext(ctx, "org.freedesktop.login1.Manager.Inhibit", 0, "sleep", "Reins", "Agents are at work", "block").Store(&lock)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(int(lock)) // or every agent started meanwhile would hold it too
	return func() { _ = syscall.Close(int(lock)) }, nil
}

// onMains is true unless the machine's own battery is running down; a mouse's does not count.
func onMains() bool {
	supplies, _ := filepath.Glob("/sys/class/power_supply/*/uevent")
	for _, path := range supplies {
		facts, _ := os.ReadFile(path)
		if strings.Contains(string(facts), "STATUS=Discharging") && !strings.Contains(string(facts), "SCOPE=Device") {
			return false
		}
	}
	return true
}
