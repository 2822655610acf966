package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/godbus/dbus/v5"
)

// notifier is org.freedesktop.Notifications, with Up and Press for the tests.
type notifier struct {
	bus *dbus.Conn

	mu      sync.Mutex
	last    uint32
	actions map[uint32][]string
}

func (n *notifier) Notify(_ string, _ uint32, _, title, body string, actions []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.last++
	n.actions[n.last] = actions
	_ = emit([]string{title, body})
	return n.last, nil
}

func (n *notifier) CloseNotification(id uint32) *dbus.Error {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.actions, id)
	return nil
}

func (n *notifier) Up() ([]uint32, *dbus.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Sorted(maps.Keys(n.actions)), nil
}

func (n *notifier) Press(which string) *dbus.Error {
	n.mu.Lock()
	defer n.mu.Unlock()
	for id, actions := range n.actions {
		if fmt.Sprint(id) == which && slices.Contains(actions, "default") && n.bus.Emit(notifierPath, notifierName+".ActionInvoked", id, "default") == nil {
			return nil
		}
	}
	return dbus.MakeFailedError(errors.New("no such notification can be clicked"))
}
