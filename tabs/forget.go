package tabs

import "reins/internal/fault"

// Forget runs erase, which removes a conversation from the database. If that is a tab it must be
// closed, and it leaves the list of closed tabs.
func (m *Manager) Forget(conversation string, erase func() error) error {
	if err := m.Flush(conversation); err != nil {
		return err
	}
	m.mu.Lock() // keeps the tab from being loaded, and so from being reopened, meanwhile
	rec, isTab := m.board.find(conversation)
	if !isTab {
		m.mu.Unlock()
		return erase()
	}
	defer m.mu.Unlock()
	if !rec.Closed {
		return fault.Conflict("this conversation is an open tab; close the tab first")
	}
	if err := erase(); err != nil {
		return err
	}
	delete(m.loaded, conversation)
	m.board.mu.Lock()
	defer m.board.mu.Unlock()
	delete(m.board.entries, conversation)
	return nil
}

// FlushAll saves every tab's latest changes. On a full disk, what the database has is still worth reading.
func (m *Manager) FlushAll() {
	for _, t := range m.loadedTabs() {
		_ = t.live.Flush()
	}
}
