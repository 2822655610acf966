package phone

import "reins/internal/fault"

// OpenToGuests opens the door for a guest that auth has admitted. It returns the door's own
// addresses, the best first, and the root certificate that vouches for all of them.
func (d *Door) OpenToGuests() (origins []string, root []byte, err error) {
	certificate, err := d.Certs.Root()
	if err != nil {
		return nil, nil, fault.Unavailable("%w", err)
	}
	places := d.localPlaces()
	if len(places) == 0 {
		return nil, nil, fault.Unavailable("this machine has no private address that a teammate could reach; join their network, or the same Tailscale network")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.open(); err != nil {
		return nil, nil, err
	}
	for _, p := range places {
		origins = append(origins, p.origin(d.port))
	}
	return origins, certificate.Raw, nil
}
