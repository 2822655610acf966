package auth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// Site says under which names a listener may be called. Refusing all others keeps
// a web page from reaching Reins by pointing its own name at this machine.
type Site struct {
	// Owns reports whether a name or IP address is this listener's. Any port will
	// do, so that forwarded ports work.
	Owns func(r *http.Request, hostname string) bool
	// PublicURL returns the address of the user's reverse proxy, or "".
	PublicURL func() string
}

// Loopback is the Owns of the desktop's listener.
func Loopback(_ *http.Request, hostname string) bool {
	return hostname == "127.0.0.1" || hostname == "localhost" || hostname == "::1"
}

// ParsePublicURL returns a reverse proxy's address as browsers spell it, ending in a slash.
func ParsePublicURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("give an https address, such as https://reins.example.com or https://example.com:8443/reins/")
	}
	prefix := strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/"
	if strings.HasPrefix(prefix, "/api/") {
		return nil, errors.New("the path /api is Reins's own; choose another")
	}
	return &url.URL{Scheme: u.Scheme, Host: plainHost(u.Host), Path: prefix}, nil
}

func plainHost(host string) string { return strings.TrimSuffix(strings.ToLower(host), ":443") }

type encryptedKey struct{}

// encrypted reports whether the browser behind a request speaks HTTPS, to Reins or to its proxy.
func encrypted(ctx context.Context) bool { return ctx.Value(encryptedKey{}) == true }

func (site Site) front(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		public, _ := ParsePublicURL(site.PublicURL()) // nil if there is none
		proxied, allowed := site.admits(r, public)
		if !allowed {
			refuse(w, http.StatusForbidden, "Reins does not answer to this address; behind a proxy, run `reins config set publicUrl <its address>`")
			return
		}
		r = r.WithContext(context.WithValue(r.Context(), encryptedKey{}, proxied || r.TLS != nil))
		switch {
		case public == nil || public.Path == "/":
			next.ServeHTTP(w, r)
		case r.URL.Path+"/" == public.Path:
			http.Redirect(w, r, public.EscapedPath(), http.StatusTemporaryRedirect)
		case strings.HasPrefix(r.URL.Path, public.Path): // some proxies strip the prefix, others leave it
			http.StripPrefix(strings.TrimSuffix(public.Path, "/"), next).ServeHTTP(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// admits checks every header that names the address which the browser used.
func (site Site) admits(r *http.Request, public *url.URL) (proxied, allowed bool) {
	// nginx's usual $host leaves the port out.
	isPublic := func(host string) bool {
		return public != nil && (plainHost(host) == public.Host || plainHost(host) == public.Hostname())
	}
	hostname := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if !isPublic(r.Host) && !site.Owns(r, hostname) {
		return false, false
	}
	if forwarded := r.Header.Get("X-Forwarded-Host"); forwarded != "" && !isPublic(forwarded) {
		return false, false
	}
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	switch origin := r.Header.Get("Origin"); {
	case public != nil && origin == "https://"+public.Host:
		return true, true
	// Under a no-referrer policy, some browsers hide even a page's own origin.
	case origin == "", origin == "null" && r.Header.Get("Sec-Fetch-Site") == "same-origin":
		return isPublic(r.Host), true
	default:
		return false, strings.EqualFold(origin, scheme+r.Host)
	}
}
