package phone

import (
	"context"
	"net/url"
	"slices"

	"github.com/skip2/go-qrcode"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/server/auth"
)

const (
	waysIn = "Reins never answers on a public address. To reach it from anywhere, install Tailscale on the workstation and the phone, " +
		"or put your own HTTPS proxy or tunnel in front of it and run `reins config set publicUrl <its address>`."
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

// Move returns a link that signs the calling device in at another of Addresses.
func (d *Door) Move(ctx context.Context, address string) (string, error) {
	if !d.auth.IsPaired(auth.CallerOf(ctx).ID) {
		return "", fault.Conflict("only a paired device can move; this browser is signed in until Reins quits")
	}
	if !slices.ContainsFunc(d.Addresses(ctx), func(own api.PhoneAddress) bool { return own.Address == address }) {
		return "", fault.Invalid("%s is not an address of this workstation now; choose another", address)
	}
	if to, err := url.Parse(address); err == nil && d.isTailnetName(ctx, to.Hostname()) {
		// A first certificate takes longer than a handshake may. Without one, our own serves.
		_, _ = d.tailscale.certificate(ctx, to.Hostname(), 0)
	}
	_, fragment := d.auth.Offer(ctx, auth.SameDevice)
	return address + fragment, nil
}

// URL returns the door's best address, or "" while it is closed.
func (d *Door) URL() string {
	port := d.openPort()
	if places := d.localPlaces(); port != 0 && len(places) > 0 {
		return places[0].origin(port)
	}
	return ""
}
