// Command panel stands in for a Linux desktop's panel on a private D-Bus.
//
//	panel serve           hosts one tray icon and prints each notification as JSON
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
	watcherName, watcherPath = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
	notifierName             = "org.freedesktop.Notifications"
)

func main() {
	bus, err := dbus.Connect(os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	if err == nil {
		if os.Args[1] == "serve" {
			err = serve(bus)
		} else {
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
		bus.ExportMethodTable(map[string]any{
			"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
				_ = emit([]string{title, body})
				return 1, nil
			},
		}, "/org/freedesktop/Notifications", notifierName),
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
	var entries [][]string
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
	return menu.Call("com.canonical.dbusmenu.Event", 0, ids[at], "clicked", dbus.MakeVariant(""), uint32(0)).Err
}
