package auth

import (
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// maxQuiet is how many connections may stay open with no request in progress.
	// Browsers keep six each at most.
	maxQuiet = 256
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
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTime,
		IdleTimeout:       idleTime,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnState:         new(quietConns).track,
		// A ping finds the phones that went to sleep without closing.
		HTTP2: &http.HTTP2Config{SendPingTimeout: idleTime, WriteByteTimeout: idleTime},
		// A phone that has not installed the certificate fails a handshake before each good one.
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
}

type quietConns struct {
	mu    sync.Mutex
	conns []net.Conn // the longest quiet first
}

func (q *quietConns) track(conn net.Conn, state http.ConnState) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn() // closing a TLS connection may wait for its peer
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.conns = slices.DeleteFunc(q.conns, func(other net.Conn) bool { return other == conn })
	if state == http.StateNew || state == http.StateIdle {
		q.conns = append(q.conns, conn)
	}
	if len(q.conns) > maxQuiet {
		_ = q.conns[0].Close() // it may have closed by itself
		q.conns = q.conns[1:]
	}
}
