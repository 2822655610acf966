package auth

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// maxSpare is how many connections may stay open while they serve no known caller.
	// Browsers keep six each at most.
	maxSpare = 256
	// maxStreams is how many requests one HTTP/2 connection may have open; a page needs a dozen.
	maxStreams = 64
	// headerTime covers the TLS handshake and the headers, on a poor connection.
	headerTime = 15 * time.Second
	// idleTime is how long a connection is kept for its next request.
	idleTime = 2 * time.Minute
	// maxHeaderBytes leaves room for the cookies of other programs on this host.
	maxHeaderBytes = 64 << 10
)

// NewServer returns a server that slow or idle connections cannot starve: each
// has a deadline, and when there are too many the oldest makes way for the newest.
func NewServer(handler http.Handler) *http.Server {
	spare := new(spareConns)
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTime,
		IdleTimeout:       idleTime,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnState: func(conn net.Conn, state http.ConnState) {
			spare.mark(conn, state != http.StateClosed && state != http.StateHijacked)
		},
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, keepKey{}, func() { spare.mark(conn, false) })
		},
		// A ping finds the phones that went to sleep without closing.
		HTTP2: &http.HTTP2Config{MaxConcurrentStreams: maxStreams, SendPingTimeout: idleTime, WriteByteTimeout: idleTime},
		// A phone that has not installed the certificate fails a handshake before each good one.
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
}

type keepKey struct{}

// keepConnection saves the connection of a known caller's request from making way, until it is idle again.
func keepConnection(ctx context.Context) {
	if keep, ok := ctx.Value(keepKey{}).(func()); ok {
		keep()
	}
}

// spareConns are the connections that may be closed to make room.
type spareConns struct {
	mu    sync.Mutex
	conns []net.Conn // the longest unchanged first
}

func (s *spareConns) mark(conn net.Conn, isSpare bool) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn() // closing a TLS connection may wait for its peer
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conns = slices.DeleteFunc(s.conns, func(other net.Conn) bool { return other == conn })
	if isSpare {
		s.conns = append(s.conns, conn)
	}
	if len(s.conns) > maxSpare {
		_ = s.conns[0].Close() // it may have closed by itself
		s.conns = s.conns[1:]
	}
}
