package phone

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"

	"reins/internal/fault"
	"reins/internal/settings"
	"reins/server/auth"
	"reins/server/certs"
)

// UsualPort returns the port that the door tries first, unless --phone-addr names one.
func UsualPort(saved *settings.Settings) int {
	return cmp.Or(settings.Recall[int](saved, portFact), defaultPort)
}

// listen keeps the port, as a browser's token belongs to it. It takes another only
// when no device would be lost by that.
func (d *Door) listen() (net.Listener, error) {
	ctx := context.Background()
	network := "tcp"
	if d.fixedHost == "" {
		// A phone that finds a public IPv6 address under the .local name must be
		// refused outright, or it will not go on to try IPv4.
		network = "tcp4"
	}
	on := func(port int) (net.Listener, error) {
		return new(net.ListenConfig).Listen(ctx, network, net.JoinHostPort(d.fixedHost, strconv.Itoa(port)))
	}
	port := cmp.Or(d.fixedPort, settings.Recall[int](d.settings, portFact), d.firstPort)
	listener, err := on(port)
	if err != nil && d.fixedPort == 0 {
		if devices, listErr := d.auth.Devices(ctx); listErr == nil && len(devices) == 0 {
			listener, err = on(0)
		}
	}
	if err != nil {
		return nil, fault.Unavailable("cannot listen for phones on port %d (%w); stop the program that has it, or start Reins with another --phone-addr", port, err)
	}
	return listener, nil
}

// privateListener drops a connection unless both of its ends are private. Listening
// on all addresses lets the workstation change networks with no restart; this keeps
// out public ones, and the internet behind a forwarded port.
type privateListener struct{ net.Listener }

func (l privateListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || certs.Covers(ipOf(conn.LocalAddr())) && certs.Covers(ipOf(conn.RemoteAddr())) {
			return conn, err
		}
		_ = conn.Close() // it is unwanted either way
	}
}

func addrPort(addr net.Addr) netip.AddrPort {
	tcp, _ := addr.(*net.TCPAddr)
	return tcp.AddrPort()
}

func ipOf(addr net.Addr) string { return addrPort(addr).Addr().Unmap().String() }

// owns is the Host allow-list: the address that was dialled, and the workstation's names.
func (d *Door) owns(r *http.Request, hostname string) bool {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return hostname == ipOf(local) || auth.Loopback(r, hostname) || d.isOwnName(r.Context(), hostname)
}

func (d *Door) isOwnName(ctx context.Context, name string) bool {
	return name != "" && (name == "localhost" || name == d.fixedHost || name == localName() || d.isTailnetName(ctx, name))
}

func (d *Door) isTailnetName(ctx context.Context, name string) bool {
	return strings.HasSuffix(name, ".ts.net") && name == d.tailscale.hostname(ctx, askAgainAfter)
}

// certificate goes by what the phone dialled, so it follows a change of address at once.
func (d *Door) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	ctx, name := hello.Context(), strings.ToLower(hello.ServerName)
	if d.isTailnetName(ctx, name) {
		if cert, err := d.tailscale.certificate(ctx, name, askAgainAfter); err == nil {
			return cert, nil
		}
	}
	if !d.isOwnName(ctx, name) {
		name = ipOf(hello.Conn.LocalAddr())
	}
	return d.Certs.Leaf(name)
}
