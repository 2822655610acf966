//go:build !nogui && (cgo || !darwin)

package tray

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"reins/app/desktop"
	"reins/assets/icons"
	"reins/internal/api"
)

// panelWait is how long a panel may take to start when Reins starts at login.
const panelWait = 5 * time.Second

// tray is the state behind the icon.
type tray struct {
	client  *api.Client
	dataDir string
	quit    func()

	windows     sync.WaitGroup
	pairing     atomic.Bool // a window is open
	askingToEnd atomic.Bool

	mu    sync.Mutex // guards the rest
	card  card
	tabs  []api.Tab // open ones, in the order they appeared
	state api.State // as the icon shows it
	menu  menu
}

// Run shows the icon until ctx ends, and calls quit when the user chooses Quit. It
// must run on the main goroutine, and returns at once where there can be no tray.
func Run(ctx context.Context, client *api.Client, dataDir string, quit func()) {
	if !desktop.HasDisplay() {
		return
	}
	t := &tray{client: client, dataDir: dataDir, quit: quit}
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" {
		// Without a bus, the library would panic on the way out.
		bus, err := dbus.SessionBus()
		if err != nil {
			slog.Warn("there is no session bus, so no tray icon; run `reins open` or `reins pair`", "cause", err)
			return
		}
		// The library loses an icon that is set while it is joining the bus.
		t.draw(ctx)
		defer time.AfterFunc(panelWait, func() { t.openUnlessShown(ctx, bus) }).Stop()
	}
	systray.Run(func() {
		t.draw(ctx)
		go t.follow(ctx)
	}, quit)
	t.windows.Wait()
}

// openUnlessShown gives a way in on a desktop with no tray, such as plain GNOME.
func (t *tray) openUnlessShown(ctx context.Context, bus *dbus.Conn) {
	if lacksPanel(ctx, bus) {
		slog.Warn("this desktop shows no tray icons, so Reins opens in the browser")
		t.open(ctx, "")
	}
}

func lacksPanel(ctx context.Context, bus *dbus.Conn) bool {
	var shown bool
	err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&shown)
	return err == nil && !shown
}

// Check says why there can be no tray icon, if there cannot.
func Check(ctx context.Context) error {
	const remedy = "; use `reins open` and `reins pair`"
	switch {
	case !desktop.HasDisplay():
		return errors.New("there is no display" + remedy)
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		return nil
	}
	bus, err := dbus.SessionBus()
	if err != nil {
		return errors.New("there is no session bus" + remedy)
	}
	if lacksPanel(ctx, bus) {
		return errors.New("this desktop shows no tray icons (GNOME needs its AppIndicator extension)" + remedy)
	}
	return nil
}

// follow keeps the icon up to date, and removes it when ctx ends.
func (t *tray) follow(ctx context.Context) {
	defer systray.Quit()
	for ctx.Err() == nil {
		for event, err := range t.client.Events(ctx, api.Subscription{}) {
			if err == nil && (event.Epoch != "" || len(event.Tabs)+len(event.Topics) > 0) {
				t.redraw(ctx, func() { t.apply(event) })
				t.refreshCard(ctx, event)
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

// redraw makes a change to the state, and shows it.
func (t *tray) redraw(ctx context.Context, change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.draw(ctx)
}

func (t *tray) apply(event api.Event) {
	if event.Epoch != "" {
		t.tabs = nil
	}
	for _, tab := range event.Tabs {
		if i := slices.IndexFunc(t.tabs, func(known api.Tab) bool { return known.ID == tab.ID }); i >= 0 {
			t.tabs[i] = tab
		} else {
			t.tabs = append(t.tabs, tab)
		}
	}
	t.tabs = slices.DeleteFunc(t.tabs, func(tab api.Tab) bool { return tab.Closed })
}

func (t *tray) draw(ctx context.Context) {
	state := api.Idle
	for _, tab := range t.tabs {
		if urgency(tab.State) > urgency(state) {
			state = tab.State
		}
	}
	if icon, err := icons.Tray(string(state)); err == nil && state != t.state {
		t.state = state
		systray.SetIcon(icon)
		systray.SetTooltip("Reins: " + describe(state))
	}
	t.menu.show(t.entries(ctx))
}

func urgency(state api.State) int {
	return slices.Index([]api.State{api.Idle, api.Working, api.Waiting}, state)
}

func describe(state api.State) string {
	if state == api.Waiting {
		return "needs you"
	}
	return string(state)
}
