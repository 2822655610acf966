package push

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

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
	tab, _ := o.Get("")
	return []api.Tab{tab}, rev + 1
}

func (o *oneTab) Get(string) (api.Tab, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.tab, nil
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
	s.Desktop = func(_ context.Context, _, body string) error {
		tabs.mu.Lock()
		defer tabs.mu.Unlock()
		tabs.shown = append(tabs.shown, body)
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
			{Turn: "2", Unread: true, Failed: true}, {Turn: "stopped by the user"},
		} {
			tabs.set(tab)
		}
		require.Equal(t, []string{"Allow? ls", "Allow? rm x", "Which?", "Finished", "The turn failed"}, tabs.after(time.Hour))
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

func TestOnlyPassingFailuresAreTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := watch(t)
		for failure, want := range map[error]int{errors.New("offline"): maxTries, errFinal: 1} {
			tries := 0
			s.deliver(t.Context(), channel{send: func(context.Context, api.Alert) error { tries++; return failure }}, api.Alert{}, func() bool { return true })
			require.Equal(t, want, tries)
		}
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
