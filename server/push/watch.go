package push

import (
	"cmp"
	"context"

	"reins/internal/api"
	"reins/internal/plain"
)

// These fit a lock screen, and keep a payload far below Web Push's 4 kB.
const maxTitle, maxBody = 60, 200

// Watch raises an alert for each new request and each turn that ends, until ctx ends.
func (s *Service) Watch(ctx context.Context) {
	known := map[string]api.Tab{}
	var rev int64
	for {
		changed := s.tabs.Changed()
		tabs, latest := s.tabs.Since(rev)
		var news []api.Tab
		for _, tab := range tabs {
			if rev > 0 && wants(tab) != "" && wants(tab) != wants(known[tab.ID]) {
				news = append(news, tab)
			}
			if known[tab.ID] = tab; tab.Closed {
				delete(known, tab.ID)
			}
		}
		for _, tab := range news {
			s.raise(ctx, tab, countWaiting(known))
		}
		rev = latest
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// wants names what a tab has for the user, or returns "". A turn that the user
// stopped is never unread.
func wants(tab api.Tab) string {
	switch {
	case tab.Closed:
		return ""
	case tab.Asking != nil:
		return "request " + tab.Asking.ID
	case tab.Unread:
		return "turn " + tab.Turn
	}
	return ""
}

func countWaiting(tabs map[string]api.Tab) (count int) {
	for _, tab := range tabs {
		if tab.State == api.Waiting {
			count++
		}
	}
	return count
}

func (s *Service) raise(ctx context.Context, tab api.Tab, badge int) {
	alert := api.Alert{Kind: "finished", Title: cmp.Or(plain.Line(tab.Title, maxTitle), "Reins"), Body: "Finished", Tab: tab.ID, Badge: badge}
	if item := tab.Asking; item != nil {
		alert.Kind, alert.Item = string(item.Kind), item.ID
		lead := map[string]string{"approval": "Allow? ", "plan": "Review the plan: "}[alert.Kind]
		alert.Body = lead + plain.Line(cmp.Or(item.Command, item.Title, item.Text), maxBody)
	} else if tab.Failed {
		alert.Kind, alert.Body = "failed", "The turn failed"
	}
	stillTrue := func() bool {
		now, err := s.tabs.Get(tab.ID)
		return err == nil && wants(now) == wants(tab)
	}
	for _, to := range s.channels(ctx) {
		go s.deliver(ctx, to, alert, stillTrue)
	}
}
