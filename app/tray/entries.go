//go:build !nogui && (cgo || !darwin)

package tray

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"

	"reins/app/desktop"
	"reins/app/window"
	"reins/internal/api"
	"reins/internal/plain"
)

const (
	// maxTabs keeps the menu on a small screen. The tabs that need the user come first.
	maxTabs = 12
	// maxTitle keeps it narrow.
	maxTitle = 40
)

// entries is the whole menu. It is called after each change of a tab or a topic.
func (t *tray) entries(ctx context.Context) []entry {
	return slices.Concat(
		[]entry{{label: "Open Reins", click: func() { t.open(ctx, "") }}, separator},
		t.tabEntries(ctx),
		[]entry{separator, {label: "Pair phone", click: func() { t.pair(ctx) }}},
		[]entry{t.agentsEntry(ctx), t.startAtLoginEntry(ctx), {label: "Put reins on PATH", click: func() { t.putOnPath(ctx) }}},
		[]entry{separator, t.quitEntry(ctx)},
	)
}

func (t *tray) tabEntries(ctx context.Context) []entry {
	if len(t.tabs) == 0 {
		return []entry{{label: "No open tabs"}}
	}
	tabs := slices.Clone(t.tabs)
	if len(tabs) > maxTabs {
		slices.SortStableFunc(tabs, func(a, b api.Tab) int { return urgency(b.State) - urgency(a.State) })
	}
	var entries []entry
	for _, tab := range tabs[:min(len(tabs), maxTabs)] {
		entries = append(entries, entry{
			label: fmt.Sprintf("%s (%s)", cmp.Or(plain.Line(tab.Title, maxTitle), "New tab"), describe(tab.State)),
			click: func() { t.open(ctx, "/tabs/"+tab.ID) },
		})
	}
	if more := len(tabs) - maxTabs; more > 0 {
		entries = append(entries, entry{label: fmt.Sprintf("%d more…", more), click: func() { t.open(ctx, "") }})
	}
	return entries
}

// quitEntry asks first while tabs work: in a window, or else by a submenu.
func (t *tray) quitEntry(ctx context.Context) entry {
	busy := len(slices.DeleteFunc(slices.Clone(t.tabs), func(tab api.Tab) bool { return tab.State == api.Idle }))
	tabs := fmt.Sprintf("%d working tabs", busy)
	if busy == 1 {
		tabs = "1 working tab"
	}
	switch {
	case busy == 0:
		return entry{label: "Quit", click: t.quit}
	case !window.Available:
		return entry{label: "Quit", children: []entry{{label: "Stop " + tabs + " and quit", click: t.quit}}}
	}
	return entry{label: "Quit", click: func() {
		answer, err := t.showWindow(ctx, &t.askingToEnd, "confirm", "Quit Reins", "Quitting stops "+tabs+". Quit anyway?")
		if err != nil {
			t.report(ctx, fmt.Errorf("cannot ask whether to stop %s (%w); stop them, then quit", tabs, err))
		} else if answer == "true" {
			t.quit()
		}
	}}
}

func (t *tray) pair(ctx context.Context) {
	if _, err := t.showWindow(ctx, &t.pairing, "pair"); err != nil && ctx.Err() == nil {
		slog.Info("showing the QR in the browser, for want of a window", "cause", err)
		t.open(ctx, "/pair")
	}
}

// showWindow runs `reins window` and returns what it printed, unless that window is open already.
func (t *tray) showWindow(ctx context.Context, isOpen *atomic.Bool, args ...string) (string, error) {
	if isOpen.Swap(true) {
		return "", nil
	}
	defer isOpen.Store(false)
	t.windows.Add(1)
	defer t.windows.Done()
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	out, err := exec.CommandContext(ctx, self, append([]string{"window"}, args...)...).Output()
	return strings.TrimSpace(string(out)), err
}

func (t *tray) putOnPath(ctx context.Context) {
	outcome, err := desktop.PutOnPath()
	if err == nil {
		err = desktop.Notify(ctx, "Reins", outcome)
	}
	t.report(ctx, err)
}

func (t *tray) open(ctx context.Context, route string) {
	t.report(ctx, desktop.Open(ctx, t.client, t.dataDir, route))
}

// report shows the failure of a click, which has no terminal to go to.
func (t *tray) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		slog.Error("a tray command failed", "cause", err, "notification", desktop.Notify(ctx, "Reins", err.Error()))
	}
}
