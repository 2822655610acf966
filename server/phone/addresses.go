package phone

import (
	"cmp"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"reins/server/certs"
)

// kind orders networks by how likely a phone is to be on them.
type kind int

const (
	wifi kind = iota
	wired
	tailnet
	vpn
	virtual // a bridge to containers or virtual machines, which no phone is on
)

func (k kind) label() string {
	return [...]string{"Wi-Fi", "Local network", "Tailscale", "VPN", "Virtual network"}[k]
}

// address is one of the workstation's own.
type address struct {
	ip   netip.Addr
	kind kind
}

// card is a network interface that is up.
type card struct {
	name string
	ips  []netip.Addr
}

func systemCards() ([]card, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var cards []card
	for _, each := range interfaces {
		addrs, err := each.Addrs()
		if err != nil || each.Flags&net.FlagUp == 0 {
			continue // down, or gone since it was listed
		}
		found := card{name: each.Name}
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
				found.ips = append(found.ips, prefix.Addr())
			}
		}
		cards = append(cards, found)
	}
	return cards, nil
}

// rank returns the private addresses of cards, the best for a phone first.
// It returns none if a phone could reach none.
func rank(cards []card) []address {
	var ranked []address
	for _, c := range cards {
		for _, ip := range c.ips {
			if ip.Is4() && !ip.IsLoopback() && certs.Covers(ip.String()) {
				ranked = append(ranked, address{ip, kindOf(c.name, ip)})
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b address) int { return cmp.Compare(a.kind, b.kind) })
	if len(ranked) == 0 || ranked[0].kind == virtual {
		return nil
	}
	return ranked
}

// kindOf goes by the names that Linux, macOS and Windows give their interfaces.
func kindOf(name string, ip netip.Addr) kind {
	name = strings.ToLower(name)
	named := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	}
	switch {
	case named("wl", "wi-fi", "wifi"):
		return wifi
	case named("tailscale"), named("utun") && certs.Tailnet().Contains(ip):
		return tailnet
	case named("docker", "br-", "virbr", "lxcbr", "lxdbr", "podman", "cni", "flannel", "vmnet", "vmware", "vbox", "virtualbox", "bridge1", "vethernet (wsl", "vethernet (default"):
		return virtual
	case named("tun", "utun", "tap", "wg", "ppp", "zt", "ipsec", "cscotun", "gpd", "nordlynx"), strings.Contains(name, "vpn"):
		return vpn
	}
	return wired
}

// localName is the name that the system's own mDNS responder answers to, if it runs one.
func localName() string {
	host, err := os.Hostname()
	if err != nil || host == "localhost" {
		return ""
	}
	short, _, _ := strings.Cut(strings.ToLower(host), ".")
	return short + ".local"
}
