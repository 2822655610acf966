package push

import (
	"cmp"
	"context"

	"reins/internal/api"
	"reins/internal/plain"
)

// These fit a lock screen, and keep a payload within pushBytes even if JSON spells each character in six.
const maxTitle, maxBody = 60, 200

// Watch raises an alert for each new request and each turn that ends, until ctx ends.
func (s *Service) Watch(ctx context.Context) {
	type raised struct {
		about    string
		withdraw context.CancelFunc
	}
	alerts := map[string]raised{}
	var rev int64
	for {
		changed := s.tabs.Changed()
		tabs, latest := s.tabs.Since(rev)
		for _, tab := range tabs {
			about := wants(tab)
			if before, ok := alerts[tab.ID]; ok && before.about == about {
				continue
			} else if ok {
				before.withdraw()
				delete(alerts, tab.ID)
			}
			if about == "" {
				continue
			}
			current, withdraw := context.WithCancel(ctx)
			if alerts[tab.ID] = (raised{about, withdraw}); rev > 0 {
				s.raise(current, tab)
			}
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
	case tab.Unread && tab.State != api.Working: // an agent can go on by itself, and finish again
		return "turn " + tab.Turn
	}
	return ""
}

func (s *Service) countWaiting() (count int) {
	tabs, _ := s.tabs.Since(0)
	for _, tab := range tabs {
		if tab.State == api.Waiting {
			count++
		}
	}
	return count
}

func (s *Service) raise(ctx context.Context, tab api.Tab) {
	alert := api.Alert{Kind: "finished", Title: cmp.Or(plain.Line(tab.Title, maxTitle), "Reins"), Body: "Finished", Tab: tab.ID}
	if item := tab.Asking; item != nil {
		alert.Kind, alert.Item = string(item.Kind), item.ID
		lead := map[string]string{"approval": "Allow? ", "plan": "Review the plan: "}[alert.Kind]
		alert.Body = lead + plain.Line(cmp.Or(item.Command, item.Title, item.Text), maxBody)
	} else if tab.Failed {
		alert.Kind, alert.Body = "failed", "The turn failed"
	}
	for _, to := range s.channels(ctx) {
		go s.deliver(ctx, to, alert)
	}
}
