package e2e

import (
	"fmt"
	"iter"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/server"
)

// Routes come from the router itself, so one that is added later is tested too.
func TestEveryRouteRefusesStrangers(t *testing.T) {
	t.Parallel()
	const pairing, certificate = "POST /api/pair", "GET /reins-ca.crt"
	r := harness.Start(t)
	revoked := pairPhone(t, r)
	r.Run("devices", "revoke", harness.JSON[[]api.Device](r, "devices", "list")[0].ID)
	phone, foreign := pairPhone(t, r), pairPhone(t, harness.Start(t))

	var routes []string
	require.NoError(t, chi.Walk(server.New("", &server.Services{}).Router, func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes = append(routes, method+" "+path)
		return nil
	}))
	require.Subset(t, routes, []string{pairing, certificate, "GET /api/tabs", "POST /api/events"})

	parameter := regexp.MustCompile(`\{[^}]*\}|\*`)
	for _, base := range []string{r.URL, phone.Base} {
		status := func(route, token string, change func(*http.Request)) int {
			method, path, _ := strings.Cut(parameter.ReplaceAllString(route, "x"), " ")
			request, err := http.NewRequestWithContext(t.Context(), method, base+path, strings.NewReader("{}"))
			require.NoError(t, err)
			if token != "" {
				request.Header.Set("Authorization", "Bearer "+token)
			}
			change(request)
			response, err := phone.HTTP.Do(request)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			require.Empty(t, response.Cookies())
			return response.StatusCode
		}
		asIs := func(*http.Request) {}
		require.Equal(t, http.StatusOK, status("GET /api/tabs", phone.Token, asIs))
		require.Equal(t, http.StatusForbidden, status("POST /api/sign-in", phone.Token, asIs))
		for _, route := range append(routes, "GET /") {
			require.Equal(t, http.StatusForbidden, status(route, phone.Token, func(r *http.Request) { r.Host = "evil.example" }), route)
			require.Equal(t, http.StatusForbidden, status(route, phone.Token, func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") }), route)
			if route == pairing || route == certificate || route == "GET /" {
				continue
			}
			for _, token := range []string{"", "wrong", revoked.Token, foreign.Token} {
				require.Equal(t, http.StatusUnauthorized, status(route, token, asIs), route)
			}
		}
	}
}

func TestAStrangerCannotSendMuch(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	stranger := &api.Client{HTTP: http.DefaultClient, Base: r.URL}
	err := stranger.Do(t.Context(), http.MethodPost, "/api/pair", api.PairRequest{Name: strings.Repeat("x", 10_000)})
	require.ErrorContains(t, err, "too large")
}

func TestSlowAndIdleConnectionsDoNotStarveAPhone(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	phone := pairPhone(t, r)
	tab := r.NewTab("junie")
	next, stop := iter.Pull2(phone.Events(t.Context(), api.Subscription{}))
	defer stop()
	_, err, _ := next()
	require.NoError(t, err)

	openFiles := func() int {
		files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", r.Process.Pid))
		require.NoError(t, err)
		return len(files)
	}
	const each = 1500
	for _, base := range []string{r.URL, phone.Base} {
		for range each {
			conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", base[strings.LastIndex(base, "/")+1:])
			require.NoError(t, err)
			t.Cleanup(func() { _ = conn.Close() })
			if base == r.URL {
				_, _ = fmt.Fprint(conn, "POST /api/pair HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{") // it may have made way already
			}
		}
	}
	// Pairing makes a new connection to each listener, behind all of those in its queue.
	_, err = pairPhone(t, r).Tabs(t.Context(), false)
	require.NoError(t, err)
	require.Less(t, openFiles(), each/2)

	tab.Do("close")
	for event := (api.Event{}); len(event.Tabs) == 0 || !event.Tabs[0].Closed; {
		event, err, _ = next()
		require.NoError(t, err, "the stream was cut")
	}
}

func TestAChangeOfKeyIsAuditedWithItsDeviceButNotItsValue(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	require.NoError(t, pairPhone(t, r).Do(t.Context(), http.MethodPut, "/api/keys/ANTHROPIC_API_KEY", api.NewKey{Value: "sk-secret", File: true}))
	audit := r.Run("devices", "audit")
	require.Regexp(t, `Pixel +saved a key +ANTHROPIC_API_KEY`, audit)
	require.NotContains(t, audit, "sk-secret")
}
