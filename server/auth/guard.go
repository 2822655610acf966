package auth

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"reins/internal/api"
)

const (
	// strangerTime is how long a request without a token may take, enough to fetch
	// the page's largest file over a poor connection.
	strangerTime = time.Minute
	// strangerBytes is how much it may send: a secret and a device's name.
	strangerBytes = 4 << 10
)

// Owner guards the Unix socket, which only the user can open. A request that
// carries a token gets that token's rights and no more.
func (s *Service) Owner(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			s.serveHolder(next, w, r)
			return
		}
		keepConnection(r.Context())
		next.ServeHTTP(w, r.WithContext(withCaller(r.Context(), Caller{ID: OwnerID, Name: "Command line", Scope: Full})))
	})
}

// Guard protects a TCP listener. It checks Host and Origin, and wants a token for
// everything but the page's files and pairing, so a new route is closed by default.
func (s *Service) Guard(site Site, next http.Handler) http.Handler {
	return site.front(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isFile := (r.Method == http.MethodGet || r.Method == http.MethodHead) && !strings.HasPrefix(r.URL.Path, "/api")
		if isFile || r.Method == http.MethodPost && r.URL.EscapedPath() == "/api/pair" {
			limitTime(w, strangerTime)
			r.Body = http.MaxBytesReader(w, r.Body, strangerBytes)
			next.ServeHTTP(w, r)
			return
		}
		s.serveHolder(next, w, r)
	}))
}

func (s *Service) serveHolder(next http.Handler, w http.ResponseWriter, r *http.Request) {
	token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	s.mu.Lock()
	h := s.tokens[hashOf(token)]
	s.mu.Unlock()
	if !isBearer || h == nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "not signed in; run `reins open` on the workstation, or pair this device with `reins pair`")
		return
	}
	if h.Scope != Full && (h.Scope != Team || !strings.HasPrefix(r.URL.EscapedPath(), "/api/team/")) {
		refuse(w, http.StatusForbidden, "this token reaches only the team's routes")
		return
	}
	ctx, cancel := context.WithCancel(withCaller(r.Context(), h.Caller))
	defer cancel()
	defer context.AfterFunc(h.life, cancel)()
	keepConnection(ctx)
	s.seen(h)
	defer s.seen(h) // a stream lasts for hours
	next.ServeHTTP(w, r.WithContext(ctx))
}

func refuse(w http.ResponseWriter, status int, message string) {
	// The server would otherwise wait without end for the rest of a slow body.
	limitTime(w, 5*time.Second)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(api.Problem{Status: status, Message: message}) // the caller may be gone
}

func limitTime(w http.ResponseWriter, limit time.Duration) {
	control, deadline := http.NewResponseController(w), time.Now().Add(limit)
	// These fail only on a connection that has closed already.
	_ = control.SetReadDeadline(deadline)
	_ = control.SetWriteDeadline(deadline)
}
