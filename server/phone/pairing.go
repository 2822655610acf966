package phone

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"github.com/skip2/go-qrcode"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/server/auth"
	"reins/server/certs"
)

const (
	waysIn = "Reins never listens on a public address. To reach it from anywhere, install Tailscale on the workstation and the phone, " +
		"or put your own HTTPS proxy or tunnel in front of it and run `reins config set publicUrl <its address>`."
	certificateWarning = "The phone will warn that the connection is not private, because this workstation made its own certificate. " +
		"Choose Advanced (Show Details on an iPhone) and go on to the site."
	// qrModule is the size of one square of a QR, in pixels.
	qrModule = 8
)

// Pair opens the door and invites one device.
func (d *Door) Pair(ctx context.Context, away bool) (api.Pairing, error) {
	var pairing api.Pairing
	if _, err := d.Certs.Root(); err != nil {
		return pairing, fault.Unavailable("%w", err)
	}
	places, note := d.places(ctx, away)
	if len(places) == 0 && d.PublicURL() == "" {
		return pairing, fault.Unavailable("this machine has no private address that a phone could reach; connect it to the phone's Wi-Fi. %s", waysIn)
	}
	// Held until the offer exists, or the door could close in between.
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(places) > 0 {
		if err := d.open(); err != nil {
			return pairing, err
		}
	}
	status, fragment := d.auth.Offer(ctx, auth.NewDevice)
	for _, address := range d.addresses(places, d.port) {
		link := api.PairingLink{PhoneAddress: address, URL: address.Address + fragment}
		var err error
		if link.QR, err = qrcode.Encode(link.URL, qrcode.Medium, -qrModule); err != nil {
			return pairing, fault.Invalid("cannot fit %s in a QR: %w", address.Address, err)
		}
		pairing.Links = append(pairing.Links, link)
	}
	pairing.PairingStatus, pairing.URL, pairing.Note = status, pairing.Links[0].URL, note
	return pairing, nil
}

// Addresses lists where a paired phone can find the workstation now, the best first.
func (d *Door) Addresses(ctx context.Context) []api.PhoneAddress {
	port := d.openPort()
	if port == 0 {
		return d.addresses(nil, 0)
	}
	places, _ := d.places(ctx, false)
	return d.addresses(places, port)
}

// URL returns the door's best address, or "" while it is closed.
func (d *Door) URL() string {
	port := d.openPort()
	if places := d.localPlaces(); port != 0 && len(places) > 0 {
		return places[0].origin(port)
	}
	return ""
}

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
