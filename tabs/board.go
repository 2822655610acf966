package tabs

import (
	"cmp"
	"slices"
	"sync"

	"reins/internal/api"
	"reins/internal/notify"
)

// board is the latest record of every tab, readable without waiting for any of them.
type board struct {
	changed notify.Signal

	mu      sync.RWMutex
	rev     int64
	entries map[string]boardEntry
}

type boardEntry struct {
	record
	rev int64
}

func (b *board) post(rec record) {
	b.mu.Lock()
	entry := b.entries[rec.ID]
	visible := entry.Tab != rec.Tab
	if entry.record = rec; visible {
		b.rev++
		entry.rev = b.rev
	}
	b.entries[rec.ID] = entry
	b.mu.Unlock()
	if visible {
		b.changed.Notify()
	}
}

func (b *board) find(id string) (record, bool) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	entry, ok := b.entries[id]
	return entry.record, ok
}

// list returns the tabs that pass a test, most recently active first, and the board's revision.
func (b *board) list(keep func(boardEntry) bool) ([]api.Tab, int64) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	tabs := []api.Tab{}
	for _, entry := range b.entries {
		if keep(entry) {
			tabs = append(tabs, entry.Tab)
		}
	}
	slices.SortFunc(tabs, func(a, b api.Tab) int { return cmp.Or(cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(a.ID, b.ID)) })
	return tabs, b.rev
}

// List returns the open tabs, or the closed ones, most recently active first.
func (m *Manager) List(closed bool) []api.Tab {
	tabs, _ := m.board.list(func(entry boardEntry) bool { return entry.Closed == closed })
	return tabs
}

// Since returns the tabs that changed after a revision, or the open ones if it is 0,
// and the revision to ask with next.
func (m *Manager) Since(rev int64) ([]api.Tab, int64) {
	// Every client asks at every chunk of a reply, and nearly always nothing has changed.
	m.board.mu.RLock()
	unchanged := m.board.rev == rev
	m.board.mu.RUnlock()
	if unchanged {
		return nil, rev
	}
	return m.board.list(func(entry boardEntry) bool { return entry.rev > rev && (rev > 0 || !entry.Closed) })
}

// Changed returns a channel that closes when a tab next changes. Call it before Since or List.
func (m *Manager) Changed() <-chan struct{} { return m.board.changed.Next() }

// Get returns one tab.
func (m *Manager) Get(id string) (api.Tab, error) {
	rec, ok := m.board.find(id)
	if !ok {
		return api.Tab{}, errNoTab(id)
	}
	return rec.Tab, nil
}
