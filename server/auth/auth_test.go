package auth

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/store"
)

func open(t *testing.T, dir string) *Service {
	t.Helper()
	db, err := store.Open(filepath.Join(dir, "reins.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	s, err := New(db, new(notify.Topics))
	require.NoError(t, err)
	return s
}

func overHTTPS(t *testing.T) context.Context {
	return context.WithValue(t.Context(), encryptedKey{}, true)
}

func byLink(fragment string) api.PairRequest {
	return api.PairRequest{Secret: strings.TrimPrefix(fragment, "#pair="), Name: "Pixel\x1b\n"}
}

func pair(t *testing.T, s *Service) string {
	t.Helper()
	_, fragment := s.Offer(t.Context(), NewDevice)
	token, err := s.Redeem(overHTTPS(t), byLink(fragment))
	require.NoError(t, err)
	return token
}

func serve(s *Service, path, token string, handler http.HandlerFunc) int {
	r := httptest.NewRequestWithContext(context.Background(), http.MethodGet, "http://127.0.0.1:1"+path, nil)
	r.Header.Set("Authorization", "Bearer "+token)
	w := httptest.NewRecorder()
	s.Guard(Site{Owns: Loopback, PublicURL: func() string { return "" }}, handler).ServeHTTP(w, r)
	return w.Code
}

// whoIs returns the caller that a token stands for, or the zero value.
func whoIs(s *Service, token string) (caller Caller) {
	serve(s, "/api/tabs", token, func(_ http.ResponseWriter, r *http.Request) { caller = CallerOf(r.Context()) })
	return caller
}

func TestOnlyTokensGivenOverHTTPSOutliveTheRun(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	phone := pair(t, s)
	_, fragment := s.Offer(t.Context(), ThisRun)
	desktop, err := s.Redeem(overHTTPS(t), byLink(fragment))
	require.NoError(t, err)
	status, _ := s.Offer(t.Context(), NewDevice)
	plain, err := s.Redeem(t.Context(), api.PairRequest{Code: status.Code})
	require.NoError(t, err)
	require.Equal(t, DesktopID, whoIs(s, desktop).ID)
	require.Equal(t, DesktopID, whoIs(s, plain).ID)

	files, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NotContains(t, string(content), phone)
	}

	restarted := open(t, dir)
	require.Equal(t, "Pixel", whoIs(restarted, phone).Name)
	require.Zero(t, whoIs(restarted, desktop))
	require.Zero(t, whoIs(restarted, plain))
	require.Zero(t, whoIs(open(t, t.TempDir()), phone), "another install")
}

func TestAnOfferWorksOnceAndForFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		used, usedLink := s.Offer(t.Context(), NewDevice)
		late, lateLink := s.Offer(t.Context(), NewDevice)
		time.Sleep(offerLife - time.Second)
		_, err := s.Redeem(t.Context(), byLink(usedLink))
		require.NoError(t, err)
		_, err = s.Redeem(t.Context(), byLink(usedLink))
		require.ErrorContains(t, err, "already been used")
		_, err = s.Redeem(t.Context(), api.PairRequest{Code: used.Code})
		require.ErrorContains(t, err, "wrong, used or expired")

		after, err := s.Await(t.Context(), late)
		require.NoError(t, err)
		require.Equal(t, api.PairingExpired, after.State)
		_, err = s.Redeem(t.Context(), byLink(lateLink))
		require.ErrorContains(t, err, "expired")
		_, err = s.Redeem(t.Context(), api.PairRequest{Code: late.Code})
		require.Error(t, err)

		require.True(t, s.ExpectsPhones())
		time.Sleep(offerMemory + time.Second)
		require.False(t, s.ExpectsPhones())
	})
}

func TestFiveWrongTriesEndTheCodeButNotTheLink(t *testing.T) {
	s := open(t, t.TempDir())
	guess := func(times int) {
		for range times {
			_, err := s.Redeem(t.Context(), api.PairRequest{Code: "UUUU-UUUU"})
			require.Error(t, err)
		}
	}
	status, _ := s.Offer(t.Context(), NewDevice)
	guess(4)
	sloppy := strings.NewReplacer("0", "o", "1", "l", "-", " ").Replace(strings.ToLower(status.Code))
	_, err := s.Redeem(t.Context(), api.PairRequest{Code: " " + sloppy + "\n"})
	require.NoError(t, err)

	status, fragment := s.Offer(t.Context(), NewDevice)
	guess(5)
	for _, code := range []string{status.Code, "", "-"} {
		_, err = s.Redeem(t.Context(), api.PairRequest{Code: code})
		require.Error(t, err)
	}
	_, err = s.Redeem(t.Context(), byLink(fragment))
	require.NoError(t, err)
}

func TestRevokingEndsStreamsInvitationsAndEveryAddress(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	token, other := pair(t, s), pair(t, s)
	device := whoIs(s, token)
	asDevice := withCaller(t.Context(), device)
	_, move := s.Offer(asDevice, SameDevice)
	moved, err := s.Redeem(overHTTPS(t), byLink(move))
	require.NoError(t, err)
	require.Equal(t, device, whoIs(s, moved))
	_, invitation := s.Offer(asDevice, NewDevice)

	serve(s, "/api/events", token, func(_ http.ResponseWriter, r *http.Request) {
		err = s.Revoke(r.Context(), device.ID)
		<-r.Context().Done()
	})
	require.NoError(t, err)
	_, err = s.Redeem(overHTTPS(t), byLink(invitation))
	require.ErrorContains(t, err, "expired")
	for _, run := range []*Service{s, open(t, dir)} {
		require.Zero(t, whoIs(run, token))
		require.Zero(t, whoIs(run, moved))
		require.NotZero(t, whoIs(run, other))
	}
	entries, err := s.Audit(t.Context(), 0)
	require.NoError(t, err)
	require.Len(t, entries, 4)
	require.Equal(t, []string{"revoked a device", device.ID}, []string{entries[0].Action, entries[0].DeviceID})
}

func TestATeamTokenReachesOnlyTheTeam(t *testing.T) {
	s := open(t, t.TempDir())
	token, revoke := s.Grant(Caller{ID: "mate", Scope: Team})
	ok := func(http.ResponseWriter, *http.Request) {}
	require.Equal(t, http.StatusOK, serve(s, "/api/team/claims", token, ok))
	for _, path := range []string{"/api/tabs", "/api/teams", "/api/team%2Fclaims", "/%61pi/tabs"} {
		require.Equal(t, http.StatusForbidden, serve(s, path, token, ok), path)
	}
	revoke()
	require.Equal(t, http.StatusUnauthorized, serve(s, "/api/team/claims", token, ok))
}
