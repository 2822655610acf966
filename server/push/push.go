// Package push tells the user that a tab needs them or has finished: by Web Push,
// by ntfy and on the desktop.
package push

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"sync"
	"time"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/server/auth"
)

const (
	// muteTime is how long after touching a tab the user counts as watching it.
	muteTime = time.Minute
	// sendTime bounds one try.
	sendTime = 20 * time.Second
	// firstRetry doubles with each failure, up to lastRetry.
	firstRetry, lastRetry = 5 * time.Second, 5 * time.Minute
	// alertLife is how long an alert is worth delivering, by Reins or by a push service that waits for the phone.
	alertLife = 6 * time.Hour

	desktopKey = "desktopAlerts"
)

// Tabs is the state that alerts are about.
type Tabs interface {
	Changed() <-chan struct{}
	Since(rev int64) ([]api.Tab, int64)
}

// Service sends alerts.
type Service struct {
	// Desktop shows a notification on the workstation, which ctx withdraws by ending. It is nil where there is no display.
	Desktop func(ctx context.Context, alert api.Alert) error

	db       *store.DB
	settings *settings.Settings
	auth     *auth.Service
	tabs     Tabs
	client   *http.Client
	signed   signatures

	keysMu sync.Mutex // so that only one pair of keys is ever made

	mu      sync.Mutex
	touched map[watcher]time.Time
}

// watcher is a device looking at a tab. The empty device stands for any paired one.
type watcher struct{ device, tab string }

// channel is one way to reach the user, muted while they watch on its device.
type channel struct {
	device string
	send   func(context.Context, api.Alert) error
}

// New returns a service that is silent until Watch is called.
func New(db *store.DB, saved *settings.Settings, guard *auth.Service, tabs Tabs) *Service {
	saved.Define(settings.Definition{Key: ntfyKey, Help: "An ntfy topic's address, for alerts that carry no content", Check: checkNtfy})
	saved.Define(settings.Definition{Key: desktopKey, Help: "Show alerts on the workstation's desktop", Default: "true", Choices: []string{"true", "false"}})
	client := &http.Client{Timeout: sendTime, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Service{db: db, settings: saved, auth: guard, tabs: tabs, client: client, touched: map[watcher]time.Time{}}
}

// Touch notes that the caller of ctx is using a tab.
func (s *Service) Touch(ctx context.Context, tab string) {
	device := auth.CallerOf(ctx).ID
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.touched, func(_ watcher, at time.Time) bool { return time.Since(at) > muteTime })
	s.touched[watcher{device, tab}] = time.Now()
	if s.auth.IsPaired(device) {
		s.touched[watcher{"", tab}] = time.Now()
	}
}

func (s *Service) mutedFor(device, tab string) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Until(s.touched[watcher{device, tab}].Add(muteTime))
}

func (s *Service) channels(ctx context.Context) []channel {
	devices, err := s.subscribedDevices(ctx)
	if err != nil && ctx.Err() == nil {
		slog.Error("cannot list the devices to alert", "cause", err)
	}
	var channels []channel
	for _, device := range devices {
		channels = append(channels, s.pushTo(device))
	}
	if s.settings.Get(ntfyKey) != "" {
		channels = append(channels, channel{"", s.sendNtfy})
	}
	if s.Desktop != nil && s.settings.Get(desktopKey) == "true" {
		channels = append(channels, channel{auth.DesktopID, s.sendDesktop})
	}
	return channels
}

func (s *Service) sendDesktop(ctx context.Context, alert api.Alert) error {
	if s.Desktop == nil {
		return errors.New("the workstation has no display")
	}
	if err := s.Desktop(ctx, alert); err != nil {
		return errors.Join(errFinal, err)
	}
	return nil
}

// deliver holds an alert back while its channel is muted, and does not drop it: the user may have
// sent a message and put the phone away. It goes on until ctx ends, which is when the alert is outdated.
func (s *Service) deliver(ctx context.Context, to channel, alert api.Alert) {
	for retry, end := firstRetry, time.Now().Add(alertLife); time.Now().Before(end); {
		wait := s.mutedFor(to.device, alert.Tab)
		if wait <= 0 {
			alert.Badge = s.countWaiting()
			err := to.send(ctx, alert)
			if err == nil || ctx.Err() != nil {
				return
			}
			slog.Warn("cannot send an alert", "device", to.device, "cause", err)
			if errors.Is(err, errFinal) {
				return
			}
			wait, retry = max(retry, askedToWait(err)), min(2*retry, lastRetry)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// Test sends an alert at once and returns it, or says why it cannot.
func (s *Service) Test(ctx context.Context, test api.AlertTest) (api.Alert, error) {
	send := s.sendDesktop
	if device := auth.CallerOf(ctx).ID; test.Channel == "ntfy" {
		send = s.sendNtfy
	} else if s.auth.IsPaired(device) {
		send = s.pushTo(device).send
	}
	alert := api.Alert{Kind: "test", Title: "Alerts work", Body: "Reins will tell you here when an agent needs you."}
	if err := send(ctx, alert); err != nil {
		return alert, fault.Unavailable("cannot send the test alert: %w", err)
	}
	return alert, nil
}
