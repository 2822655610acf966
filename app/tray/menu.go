//go:build !nogui && (cgo || !darwin)

package tray

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"fyne.io/systray"
)

// entry is one line of the menu. With neither click nor children it is greyed out.
type entry struct {
	label    string
	click    func() // runs on a goroutine of its own
	checked  *bool  // nil for a line with no check box
	children []entry
}

var separator = entry{}

// menu is the entries as the system shows them.
type menu []*row

type row struct {
	item     *systray.MenuItem // nil for a separator
	entry    atomic.Pointer[entry]
	children menu
}

// show changes rows in place where it can: rebuilding closes an open menu, and loses a click on it.
func (m *menu) show(entries []entry) {
	if !m.fits(entries) {
		systray.ResetMenu()
		*m = build(nil, entries)
	}
	m.update(entries)
}

func (m *menu) fits(entries []entry) bool {
	return slices.EqualFunc(*m, entries, func(r *row, e entry) bool {
		return (r.item == nil) == (e.label == "") && (r.entry.Load().checked == nil) == (e.checked == nil) && r.children.fits(e.children)
	})
}

func build(parent *systray.MenuItem, entries []entry) menu {
	add, addBox, divide := systray.AddMenuItem, systray.AddMenuItemCheckbox, systray.AddSeparator
	if parent != nil {
		add, addBox, divide = parent.AddSubMenuItem, parent.AddSubMenuItemCheckbox, parent.AddSeparator
	}
	var built menu
	for _, e := range entries {
		r := new(row)
		r.entry.Store(&e)
		built = append(built, r)
		if e.label == "" {
			divide()
			continue
		}
		if e.checked != nil {
			r.item = addBox(escape(e.label), "", *e.checked)
		} else {
			r.item = add(escape(e.label), "")
		}
		r.children = build(r.item, e.children)
		go func() {
			for range r.item.ClickedCh { // closed by the next rebuild
				if click := r.entry.Load().click; click != nil {
					go click()
				}
			}
		}()
	}
	return built
}

func (m *menu) update(entries []entry) {
	for i, r := range *m {
		e := entries[i]
		if r.item == nil {
			continue
		}
		if r.entry.Swap(&e).label != e.label {
			r.item.SetTitle(escape(e.label))
		}
		switch inert := e.click == nil && len(e.children) == 0; {
		case inert && !r.item.Disabled():
			r.item.Disable()
		case !inert && r.item.Disabled():
			r.item.Enable()
		}
		switch checked := e.checked != nil && *e.checked; {
		case checked && !r.item.Checked():
			r.item.Check()
		case !checked && r.item.Checked():
			r.item.Uncheck()
		}
		r.children.update(e.children)
	}
}

// escape doubles the character that would mark a shortcut key.
func escape(label string) string {
	switch runtime.GOOS {
	case "darwin":
		return label
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	}
	return strings.ReplaceAll(label, "_", "__")
}
