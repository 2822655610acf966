package phone

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"reins/internal/api"
	"reins/server/auth"
	"reins/server/certs"
)

const certificateWarning = "The phone will warn that the connection is not private, because this workstation made its own certificate. " +
	"Choose Advanced (Show Details on an iPhone) and go on to the site."

// place is a name or address of the workstation.
type place struct {
	label, host string
	kind        kind
	trusted     bool // phones accept its certificate as they are
}

func (p place) origin(port int) string {
	return "https://" + net.JoinHostPort(p.host, strconv.Itoa(port))
}

// addresses puts the user's proxy first: a token belongs to one address, and that one works everywhere.
func (d *Door) addresses(places []place, port int) []api.PhoneAddress {
	addresses := []api.PhoneAddress{}
	if public, err := auth.ParsePublicURL(d.PublicURL()); err == nil {
		addresses = append(addresses, api.PhoneAddress{Label: "Your address", Address: public.String()})
	}
	for _, p := range places {
		address := api.PhoneAddress{Label: p.label, Address: p.origin(port) + "/"}
		if !p.trusted {
			address.Warning = certificateWarning
		}
		addresses = append(addresses, address)
	}
	return addresses
}

func (d *Door) localPlaces() []place {
	if ip, _ := netip.ParseAddr(d.fixedHost); certs.Tailnet().Contains(ip) {
		return []place{{label: tailnet.label(), host: d.fixedHost, kind: tailnet}}
	}
	if d.fixedHost != "" {
		return []place{{label: "This workstation", host: d.fixedHost}}
	}
	cards, _ := d.cards() // with none, the user is told that there is no address
	var places []place
	for _, a := range rank(cards) {
		places = append(places, place{label: a.kind.label(), host: a.ip.String(), kind: a.kind})
	}
	if name := localName(); name != "" && len(places) > 0 && places[0].kind <= wired {
		at := slices.IndexFunc(append(places, place{kind: virtual}), func(p place) bool { return p.kind > wired })
		places = slices.Insert(places, at, place{label: "Local name", host: name})
	}
	return places
}

// places adds the tailnet's name to the local places, and puts it first for a phone
// that will be away. The note says what stands in the way of that.
func (d *Door) places(ctx context.Context, away bool) (places []place, note string) {
	places = d.localPlaces()
	at := slices.IndexFunc(places, func(p place) bool { return p.kind == tailnet })
	if at < 0 {
		if away && d.PublicURL() == "" {
			note = "Tailscale is not running here, so this code works only on the workstation's own network. " + waysIn
		}
		return places, note
	}
	// With MagicDNS off there is no name, and the tailnet's IP address serves.
	if name := d.tailscale.hostname(ctx, 0); name != "" {
		places[at].host = name
	}
	if !away {
		return places, ""
	}
	chosen := places[at]
	if _, err := d.tailscale.certificate(ctx, chosen.host, 0); err == nil {
		chosen.trusted = true
	} else {
		note = fmt.Sprintf("Tailscale gave no certificate: %s. To get one, turn on MagicDNS and HTTPS in the tailnet's DNS settings; "+
			"on Linux, also run `sudo tailscale set --operator=$USER`.", err)
	}
	return slices.Insert(slices.Delete(places, at, at+1), 0, chosen), note
}
