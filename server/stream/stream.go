// Package stream keeps a client up to date with server-sent events. Each client reads the
// state at its own pace, so the first change goes at once and only what piles up is merged.
package stream

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"reins/internal/api"
	"reins/internal/notify"
	"reins/tabs"
)

const (
	// Heartbeat is how often a quiet stream shows that it is alive, to the client and to any proxy.
	Heartbeat = 15 * time.Second
	// minGap lets a burst pile up behind its first change. Streamed text waits for wordGap, just under a frame:
	// no screen shows it more often, and each event takes a phone's time from the keys being typed.
	minGap, wordGap = 4 * time.Millisecond, 15 * time.Millisecond
)

// epoch tells this run of Reins from others, whose revisions mean nothing here.
var epoch = rand.Text()[:8]

// Stream is one client's subscription.
type Stream struct {
	tabs   *tabs.Manager
	topics *notify.Topics
	build  string
	gzip   bool

	tab                string
	view               *tabs.View
	tabsRev, topicsRev int64
}

// Subscribe starts from what a client holds.
func Subscribe(manager *tabs.Manager, topics *notify.Topics, build string, held api.Subscription) (*Stream, error) {
	if held.Epoch != epoch {
		held.TabsRev, held.Rev = 0, 0
	}
	s := &Stream{tabs: manager, topics: topics, build: build, gzip: held.Gzip, tab: held.Tab, tabsRev: held.TabsRev}
	_, s.topicsRev = topics.Since(0)
	var err error
	if held.Tab != "" {
		s.view, err = manager.Follow(held.Tab, held.Rev, held.Whole)
	}
	return s, err
}

// ServeHTTP sends events until the client leaves.
func (s *Stream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, events := r.Context(), NewWriter(w)
	events.Gzip = s.gzip
	heartbeat := time.NewTimer(Heartbeat)
	defer heartbeat.Stop()
	beats := heartbeat.C
	// The socket cannot die unnoticed, and the tray's stream would wake an idle Reins for nothing.
	if _, local := ctx.Value(http.LocalAddrContextKey).(*net.UnixAddr); local {
		beats = nil
	}
	for first, beat := true, false; ; first = false {
		tabsChanged, topicsChanged := s.tabs.Changed(), s.topics.Next()
		var itemsChanged, detailChanged <-chan struct{}
		if s.view != nil {
			itemsChanged, detailChanged = s.view.Changed(), s.view.DetailChanged()
		}
		event, err := s.next(ctx, first)
		if err != nil {
			if ctx.Err() == nil {
				slog.Error("cannot read a transcript", "tab", s.tab, "cause", err)
			}
			return
		}
		if first || beat || event.Changes != nil || event.Detail != nil || len(event.Tabs)+len(event.Topics) > 0 {
			if events.Send(event) != nil {
				return
			}
			heartbeat.Reset(Heartbeat)
			time.Sleep(gapAfter(event))
		}
		beat = false
		select {
		case <-itemsChanged:
		case <-detailChanged:
		case <-tabsChanged:
		case <-topicsChanged:
		case <-beats:
			beat = true
		case <-ctx.Done():
			return
		}
	}
}

func gapAfter(event api.Event) time.Duration {
	if event.Changes != nil && len(event.Changes.Appends) > 0 {
		return wordGap
	}
	return minGap
}

func (s *Stream) next(ctx context.Context, first bool) (event api.Event, err error) {
	// Tabs are read before items, so that no client sees a tab go idle ahead of its reply.
	changed, rev := s.tabs.Since(s.tabsRev)
	if event.Tabs = changed; first || rev != s.tabsRev {
		s.tabsRev, event.TabsRev = rev, rev
	}
	event.Topics, s.topicsRev = s.topics.Since(s.topicsRev)
	if first {
		event.Epoch, event.Build = epoch, s.build
	}
	if s.view == nil {
		return event, nil
	}
	if first && !slices.ContainsFunc(changed, func(tab api.Tab) bool { return tab.ID == s.tab }) {
		followed, err := s.tabs.Get(s.tab)
		if err != nil {
			return event, err
		}
		event.Tabs = append(event.Tabs, followed)
	}
	event.Detail = s.view.NextDetail()
	event.Changes, err = s.view.Next(ctx)
	return event, err
}
