package auth

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyOwnAndConfiguredAddressesAreServed(t *testing.T) {
	const proxy = "https://Desk.example.com:8443/x/y"
	for name, c := range map[string]struct {
		public, url, origin, forwarded string
		path                           string // as the handler sees it; empty if refused
		encrypted                      bool
	}{
		"loopback":             {url: "http://127.0.0.1:7/a", origin: "http://127.0.0.1:7", path: "/a"},
		"forwarded port":       {url: "http://localhost:9/a", path: "/a"},
		"rebound name":         {url: "http://evil.example:7/a"},
		"lookalike":            {url: "http://127.0.0.1.evil.example:7/a"},
		"dev server's page":    {url: "http://127.0.0.1:7/a", origin: "http://127.0.0.1:3000"},
		"sandboxed page":       {url: "http://127.0.0.1:7/a", origin: "null"},
		"unconfigured proxy":   {url: "http://127.0.0.1:7/a", forwarded: "desk.example.com"},
		"proxy keeps prefix":   {public: proxy, url: "http://desk.example.com:8443/x/y/a", path: "/a", encrypted: true},
		"proxy strips prefix":  {public: proxy, url: "http://desk.example.com:8443/a", path: "/a", encrypted: true},
		"proxy drops port":     {public: proxy, url: "http://desk.example.com/a", origin: "https://desk.example.com:8443", path: "/a", encrypted: true},
		"proxy rewrites Host":  {public: proxy, url: "http://127.0.0.1:7/a", origin: "https://desk.example.com:8443", path: "/a", encrypted: true},
		"desktop beside proxy": {public: proxy, url: "http://127.0.0.1:7/a", path: "/a"},
		"proxy's other port":   {public: proxy, url: "http://desk.example.com:9443/a"},
		"other port's page":    {public: proxy, url: "http://desk.example.com/a", origin: "https://desk.example.com:9443"},
		"forged forwarding":    {public: proxy, url: "http://evil.example/a", forwarded: "desk.example.com:8443"},
	} {
		t.Run(name, func(t *testing.T) {
			r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, c.url, nil)
			r.Header.Set("Origin", c.origin)
			r.Header.Set("X-Forwarded-Host", c.forwarded)
			w, path, isEncrypted := httptest.NewRecorder(), "", false
			Site{Owns: Loopback, PublicURL: func() string { return c.public }}.front(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				path, isEncrypted = r.URL.Path, encrypted(r.Context())
			})).ServeHTTP(w, r)
			require.Equal(t, c.path, path)
			require.Equal(t, c.encrypted, isEncrypted)
			require.Equal(t, c.path == "", w.Code == http.StatusForbidden)
		})
	}
}

func TestPublicURLMustBePlainHTTPS(t *testing.T) {
	for _, bad := range []string{"example.com", "http://example.com", "https://", "https://me:pw@example.com", "https://example.com/?a=1", "https://example.com/api"} {
		_, err := ParsePublicURL(bad)
		require.Error(t, err, bad)
	}
	u, err := ParsePublicURL("HTTPS://Example.com:443//a/b")
	require.NoError(t, err)
	require.Equal(t, "https://example.com/a/b/", u.String())
}
