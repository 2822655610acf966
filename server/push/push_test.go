package push

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"
	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/internal/transcript"
	"reins/server/auth"
)

// oneTab plays the tabs and the desktop, so that time can be skipped.
type oneTab struct {
	changed notify.Signal
	mu      sync.Mutex
	tab     api.Tab
	shown   []string
}

func (o *oneTab) Changed() <-chan struct{} { return o.changed.Next() }

func (o *oneTab) Since(rev int64) ([]api.Tab, int64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return []api.Tab{o.tab}, rev + 1
}

func (o *oneTab) set(tab api.Tab) {
	o.mu.Lock()
	tab.ID = "t"
	o.tab = tab
	o.mu.Unlock()
	o.changed.Notify()
	synctest.Wait()
}

func (o *oneTab) after(wait time.Duration) []string {
	time.Sleep(wait)
	synctest.Wait()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.shown
}

func watch(t *testing.T) (*Service, *oneTab) {
	t.Helper()
	db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	saved, err := settings.Open(t.Context(), db)
	require.NoError(t, err)
	guard, err := auth.New(db, new(notify.Topics))
	require.NoError(t, err)
	tabs := &oneTab{tab: api.Tab{ID: "t", Turn: "before the start", Unread: true}}
	s := New(db, saved, guard, tabs)
	s.Desktop = func(_ context.Context, alert api.Alert) error {
		tabs.mu.Lock()
		defer tabs.mu.Unlock()
		tabs.shown = append(tabs.shown, alert.Body)
		return nil
	}
	go s.Watch(t.Context())
	synctest.Wait()
	return s, tabs
}

func touchAs(t *testing.T, s *Service, device, tab string) {
	token, _ := s.auth.Grant(auth.Caller{ID: device, Scope: auth.Full})
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
	r.Header.Set("Authorization", "Bearer "+token)
	s.auth.Owner(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { s.Touch(r.Context(), tab) })).ServeHTTP(httptest.NewRecorder(), r)
}

func asking(command string) api.Tab {
	return api.Tab{Asking: &transcript.Item{ID: command, Kind: transcript.Approval, Command: command}}
}

func TestEachRequestAndEachEndAlertsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, tabs := watch(t)
		for _, tab := range []api.Tab{
			asking("ls"), asking("ls"), asking("rm\nx"),
			{Asking: &transcript.Item{ID: "q", Kind: transcript.Question, Text: "Which?"}},
			{Turn: "1", Unread: true}, {Turn: "1", Unread: true, Title: "renamed"},
			{Turn: "1", Unread: true, State: api.Working}, {Turn: "1", Unread: true}, // the agent went on by itself
			{Turn: "2", Unread: true, Failed: true}, {Turn: "stopped by the user"},
		} {
			tabs.set(tab)
		}
		require.Equal(t, []string{"Allow? ls", "Allow? rm x", "Which?", "Finished", "Finished", "The turn failed"}, tabs.after(time.Hour))
	})
}

func TestMutingHoldsAnAlertOnlyWhereAndWhileTheUserWatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, tabs := watch(t)
		touchAs(t, s, "a phone", "t")
		touchAs(t, s, auth.DesktopID, "another tab")
		tabs.set(asking("at once"))
		require.Len(t, tabs.after(0), 1)

		touchAs(t, s, auth.DesktopID, "t")
		tabs.set(asking("answered in time"))
		tabs.set(asking("left waiting"))
		require.Len(t, tabs.after(muteTime-time.Second), 1)
		require.Equal(t, []string{"Allow? at once", "Allow? left waiting"}, tabs.after(time.Second))
	})
}

// pushService answers each push as told, and notes what it was sent.
type pushService struct {
	answers []*http.Response
	times   []time.Duration
	tokens  map[string]bool
	began   time.Time
}

func (p *pushService) RoundTrip(request *http.Request) (*http.Response, error) {
	p.times, p.tokens[request.Header.Get("Authorization")] = append(p.times, time.Since(p.began)), true
	if len(p.answers) == 0 {
		return nil, errors.New("offline")
	}
	answer := p.answers[0]
	p.answers, answer.Request, answer.Body = p.answers[1:], request, http.NoBody
	return answer, nil
}

// push delivers the largest alert there can be.
func push(t *testing.T, answers ...*http.Response) *pushService {
	t.Helper()
	s, _ := watch(t)
	service := &pushService{answers: answers, tokens: map[string]bool{}, began: time.Now()}
	s.client.Transport = service
	_, public, err := webpush.GenerateVAPIDKeys()
	require.NoError(t, err)
	to := webpush.Subscription{Endpoint: "https://push.invalid/1", Keys: webpush.Keys{P256dh: public, Auth: strings.Repeat("A", 22)}}
	id := strings.Repeat("i", 64)
	s.deliver(t.Context(), channel{send: func(ctx context.Context, alert api.Alert) error { return s.sendPush(ctx, to, alert) }},
		api.Alert{Kind: "approval", Title: strings.Repeat("<", maxTitle), Body: "Review the plan: " + strings.Repeat("<", maxBody), Tab: id, Item: id})
	return service
}

func TestABusyServiceIsTriedAgainWhenItSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := func(status int, wait string) *http.Response {
			return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {wait}}}
		}
		service := push(t, busy(429, "120"), busy(503, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), busy(500, "soon"), busy(201, "")) //nolint:bodyclose // the sender closes them
		require.Equal(t, []time.Duration{0, 2 * time.Minute, time.Hour, time.Hour + 4*firstRetry}, service.times)
		require.Len(t, service.tokens, 1)
	})
}

func TestARefusalIsFinal(t *testing.T) {
	for _, status := range []int{301, 400, 403, 404, 410, 413} {
		synctest.Test(t, func(t *testing.T) { require.Len(t, push(t, &http.Response{StatusCode: status}).times, 1, status) })
	}
}

func TestAnOutageIsRiddenOutForTheAlertsLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := push(t)
		require.InDelta(t, alertLife, service.times[len(service.times)-1], float64(lastRetry))
		require.Len(t, service.tokens, int(alertLife/signatureLife))
	})
}

func TestNtfyNeedsATopicAndEncryption(t *testing.T) {
	for value, ok := range map[string]bool{
		"": true, "https://ntfy.sh/t": true, "http://127.0.0.1:80/t": true,
		"http://ntfy.sh/t": false, "https://ntfy.sh/": false, "ntfy.sh/t": false, "%": false,
	} {
		require.Equal(t, ok, checkNtfy(value) == nil, value)
	}
}
