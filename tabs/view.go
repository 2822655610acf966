package tabs

import (
	"reins/internal/api"
	"reins/internal/transcript"
)

// View follows one tab for one client.
type View struct {
	*transcript.Follower
	tab  *tab
	sent *api.TabDetail
}

// Follow starts a view of a tab; see transcript.Live.Follow.
func (m *Manager) Follow(id string, rev int64, whole bool) (*View, error) {
	t, err := m.tab(id)
	if err != nil {
		return nil, err
	}
	return &View{Follower: t.live.Follow(rev, whole), tab: t}, nil
}

// DetailChanged returns a channel that closes when the detail next changes. Call it before NextDetail.
func (v *View) DetailChanged() <-chan struct{} { return v.tab.detailChanged.Next() }

// NextDetail returns the tab's detail if it has changed since the last call, or nil.
func (v *View) NextDetail() *api.TabDetail {
	v.tab.mu.Lock()
	defer v.tab.mu.Unlock()
	if v.sent == v.tab.detail {
		return nil
	}
	v.sent = v.tab.detail
	return v.sent
}
