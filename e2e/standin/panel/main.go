// Command panel stands in for a Linux desktop's panel on a private D-Bus.
//
//	panel serve           hosts one tray icon and prints each notification as JSON
//	panel notifications   prints the ids of those that are up
//	panel press ID        clicks one of them
//	panel show            prints the icon and its menu as JSON
//	panel click LABEL...  clicks an entry, found by its path of labels
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"sync/atomic"

	"github.com/godbus/dbus/v5"
)

const (
	watcherName, watcherPath   = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
	notifierName, notifierPath = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
)

func main() {
	bus, err := dbus.Connect(os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	if err == nil {
		switch os.Args[1] {
		case "serve":
			err = serve(bus)
		case "notifications":
			var ids []uint32
			err = errors.Join(bus.Object(notifierName, notifierPath).Call(notifierName+".Up", 0).Store(&ids), emit(ids))
		case "press":
			err = bus.Object(notifierName, notifierPath).Call(notifierName+".Press", 0, os.Args[2]).Err
		default:
			err = use(bus, os.Args[1] == "click", os.Args[2:])
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

func emit(value any) error { return json.NewEncoder(os.Stdout).Encode(value) }

func serve(bus *dbus.Conn) error {
	var item atomic.Value
	item.Store("")
	err := errors.Join(
		bus.ExportMethodTable(map[string]any{
			"RegisterStatusNotifierItem": func(sender dbus.Sender, _ string) *dbus.Error { item.Store(string(sender)); return nil },
			"Item":                       func() (string, *dbus.Error) { return fmt.Sprint(item.Load()), nil },
		}, watcherPath, watcherName),
		bus.Export(&notifier{bus: bus, actions: map[uint32][]string{}}, notifierPath, notifierName),
	)
	for _, name := range []string{watcherName, notifierName} {
		_, nameErr := bus.RequestName(name, dbus.NameFlagDoNotQueue)
		err = errors.Join(err, nameErr)
	}
	if err = errors.Join(err, emit("ready")); err == nil {
		<-bus.Context().Done()
	}
	return err
}

// node is an entry of com.canonical.dbusmenu.
type node struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// walk visits every entry that has a label.
func (n node) walk(path []string, visit func(id int32, path []string)) error {
	if label, _ := n.Properties["label"].Value().(string); label != "" {
		path = append(slices.Clone(path), label)
		visit(n.ID, path)
	}
	for _, raw := range n.Children {
		var child node
		if err := errors.Join(raw.Store(&child), child.walk(path, visit)); err != nil {
			return err
		}
	}
	return nil
}

func use(bus *dbus.Conn, click bool, target []string) error {
	var owner string
	if err := bus.Object(watcherName, watcherPath).Call(watcherName+".Item", 0).Store(&owner); err != nil {
		return err
	}
	item := bus.Object(owner, "/StatusNotifierItem")
	var menuPath dbus.ObjectPath
	if err := item.StoreProperty("org.kde.StatusNotifierItem.Menu", &menuPath); err != nil {
		return err
	}
	menu := bus.Object(owner, menuPath)
	var revision uint32
	var root node
	if err := menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root); err != nil {
		return err
	}
	entries := [][]string{} // there are none for a moment while the menu is rebuilt
	var ids []int32
	if err := root.walk(nil, func(id int32, path []string) { entries, ids = append(entries, path), append(ids, id) }); err != nil {
		return err
	}
	if !click {
		pixels, err := item.GetProperty("org.kde.StatusNotifierItem.IconPixmap")
		return errors.Join(err, emit(map[string]any{"icon": fmt.Sprintf("%x", sha256.Sum256([]byte(pixels.String()))), "entries": entries}))
	}
	at := slices.IndexFunc(entries, func(path []string) bool { return slices.Equal(path, target) })
	if at < 0 {
		return fmt.Errorf("no entry %q among %q", target, entries)
	}
	// After Quit, Reins may be gone before it has replied. The bus's own reply shows that it has passed the click on.
	return errors.Join(
		menu.Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, ids[at], "clicked", dbus.MakeVariant(""), uint32(0)).Err,
		bus.BusObject().Call("org.freedesktop.DBus.GetId", 0).Err,
	)
}
