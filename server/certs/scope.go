package certs

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// Tailnet is the shared address space that Tailscale draws from.
func Tailnet() netip.Prefix { return netip.MustParsePrefix("100.64.0.0/10") }

// The authority can vouch for these alone, so installing it on a phone gives
// whoever steals its key no power over any public site.
func permittedRanges() []netip.Prefix {
	return []netip.Prefix{
		netip.MustParsePrefix("127.0.0.0/8"),
		netip.MustParsePrefix("10.0.0.0/8"),
		netip.MustParsePrefix("172.16.0.0/12"),
		netip.MustParsePrefix("192.168.0.0/16"),
		Tailnet(),
		netip.MustParsePrefix("::1/128"),
		netip.MustParsePrefix("fc00::/7"),
	}
}

func permittedDomains() []string { return []string{"localhost", "local", "ts.net"} }

// Covers reports whether the authority can vouch for host, a name or an IP address.
func Covers(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return slices.ContainsFunc(permittedRanges(), func(p netip.Prefix) bool { return p.Contains(ip.Unmap()) })
	}
	return slices.ContainsFunc(permittedDomains(), func(domain string) bool {
		return host == domain || strings.HasSuffix(host, "."+domain)
	})
}

func permittedNetworks() []*net.IPNet {
	var networks []*net.IPNet
	for _, p := range permittedRanges() {
		networks = append(networks, &net.IPNet{IP: p.Addr().AsSlice(), Mask: net.CIDRMask(p.Bits(), p.Addr().BitLen())})
	}
	return networks
}
