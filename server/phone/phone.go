// Package phone is the HTTPS listener that paired devices use, and the addresses
// at which they can find it.
package phone

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"reins/internal/fault"
	"reins/internal/settings"
	"reins/server/auth"
	"reins/server/certs"
)

const (
	// PublicURLKey is the setting that holds the address of the user's reverse proxy.
	PublicURLKey = "publicUrl"
	portFact     = "phonePort"
	defaultPort  = 7443
	// linger lets the last device learn that it was revoked before the port closes.
	linger = 5 * time.Second
	// retryDelay spaces out attempts while the port is taken, or its network is not up yet.
	retryDelay = 2 * time.Second
)

// Door listens only while a phone is paired or being paired.
type Door struct {
	Certs *certs.Authority

	auth      *auth.Service
	settings  *settings.Settings
	fixedHost string // from --phone-addr; empty for every private address
	fixedPort int
	firstPort int // to try when none is fixed or remembered; 0 for any
	cards     func() ([]card, error)
	tailscale tailscale

	mu      sync.Mutex
	handler http.Handler
	server  *http.Server // nil while closed
	port    int
}

// New returns a closed door. addr is HOST:PORT, or empty for every private address
// on the port used last.
func New(addr string, authority *certs.Authority, guard *auth.Service, saved *settings.Settings) (*Door, error) {
	d := &Door{Certs: authority, auth: guard, settings: saved, cards: systemCards}
	saved.Define(settings.Definition{
		Key:  PublicURLKey,
		Help: "The https address of your own reverse proxy or tunnel to Reins",
		Check: func(value string) (err error) {
			if value != "" {
				_, err = auth.ParsePublicURL(value)
			}
			return err
		},
	})
	if addr == "" {
		d.firstPort = defaultPort
		return d, nil
	}
	host, portText, splitErr := net.SplitHostPort(addr)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if splitErr != nil || portErr != nil {
		return nil, fault.Invalid("--phone-addr %q is not HOST:PORT, such as 192.168.1.20:%d", addr, defaultPort)
	}
	if ip, err := netip.ParseAddr(host); err == nil && ip.IsUnspecified() {
		host = ""
	}
	if host != "" && !certs.Covers(host) {
		return nil, fault.Invalid("--phone-addr %s is not a private address. %s", host, waysIn)
	}
	d.fixedHost, d.fixedPort = host, int(port)
	return d, nil
}

// PublicURL returns the address of the user's reverse proxy, or "".
func (d *Door) PublicURL() string { return d.settings.Get(PublicURLKey) }

// Start opens the door now if a device is paired. Requests reach handler through the guard.
func (d *Door) Start(handler http.Handler) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.handler = d.auth.Guard(auth.Site{Owns: d.owns, PublicURL: d.PublicURL}, handler)
	if d.auth.ExpectsPhones() {
		if err := d.open(); err != nil {
			slog.Error("paired phones cannot reach Reins; it keeps trying", "cause", err)
		}
	}
}

// Run opens a door that would not open before. It closes it whenever no phone is expected, and for good when ctx ends.
func (d *Door) Run(ctx context.Context) {
	for {
		changed := d.auth.Changed()
		var unwanted, retry <-chan time.Time
		switch open, wanted := d.openPort() != 0, d.auth.ExpectsPhones(); {
		case open && !wanted:
			unwanted = time.After(linger)
		case wanted && !open:
			retry = time.After(retryDelay)
		}
		select {
		case <-changed:
		case <-retry:
			d.tryAgain()
		case <-unwanted:
			d.closeUnless(d.auth.ExpectsPhones)
		case <-ctx.Done():
			d.close()
			return
		}
	}
}

func (d *Door) tryAgain() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.handler != nil && d.server == nil && d.auth.ExpectsPhones() && d.open() == nil {
		slog.Info("paired phones can reach Reins again")
	}
}

func (d *Door) close() { d.closeUnless(func() bool { return false }) }

func (d *Door) closeUnless(wanted func() bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server != nil && !wanted() {
		_ = d.server.Close() // nothing is left to do about a listener that will not close
		d.server, d.port = nil, 0
	}
}

func (d *Door) openPort() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.port
}

// open starts to listen, unless it does already. The caller holds mu.
func (d *Door) open() error {
	if d.server != nil {
		return nil
	}
	listener, err := d.listen()
	if err != nil {
		return err
	}
	port := int(addrPort(listener.Addr()).Port())
	if err := d.settings.Remember(portFact, port); err != nil {
		return errors.Join(err, listener.Close())
	}
	server := auth.NewServer(d.handler)
	server.TLSConfig = &tls.Config{GetCertificate: d.certificate, MinVersion: tls.VersionTLS12}
	d.server, d.port = server, port
	go func() {
		if err := server.ServeTLS(privateListener{listener}, "", ""); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("the phone's listener stopped", "cause", err)
		}
	}()
	return nil
}
