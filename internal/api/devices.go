package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
)

// Device is a paired phone or other browser.
type Device struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	PairedAt int64  `json:"pairedAt"`
	LastSeen int64  `json:"lastSeen"`
	Current  bool   `json:"current,omitempty" doc:"This is the device that asks"`
}

// PairRequest trades the secret of a link, or a typed code, for a token.
type PairRequest struct {
	Secret string `json:"secret,omitempty" maxLength:"200"`
	Code   string `json:"code,omitempty" maxLength:"200"`
	Name   string `json:"name,omitempty" maxLength:"200" doc:"What to call this device"`
}

// PairReply holds a new bearer token.
type PairReply struct {
	Token string `json:"token"`
}

// PairingState says what has become of an invitation.
type PairingState string

// The states of a pairing.
const (
	PairingOpen    PairingState = "open"
	PairingUsed    PairingState = "used"
	PairingExpired PairingState = "expired"
)

// PairingStatus is the part of a pairing that changes.
type PairingStatus struct {
	ID        string       `json:"id"`
	State     PairingState `json:"state" enum:"open,used,expired"`
	Code      string       `json:"code" doc:"To type in place of scanning. Empty once wrong tries have ended it."`
	ExpiresAt int64        `json:"expiresAt"`
	Device    string       `json:"device,omitempty" doc:"The name of the device that used it"`
}

// NewPairing asks for an invitation.
type NewPairing struct {
	Away bool `json:"away,omitempty" doc:"The phone will be used away from home"`
}

// Pairing invites one device.
type Pairing struct {
	PairingStatus
	URL   string        `json:"url" doc:"The first of the links"`
	Links []PairingLink `json:"links" doc:"One for each address, the best first"`
	Note  string        `json:"note,omitempty" doc:"What stands in the way of use away from home"`
}

// PhoneAddress is one place where a phone can reach this workstation.
type PhoneAddress struct {
	Label   string `json:"label"`
	Address string `json:"address" doc:"A URL that ends in a slash"`
	Warning string `json:"warning,omitempty" doc:"Explains the certificate warning, where there will be one"`
}

// PairingLink is an invitation at one address.
type PairingLink struct {
	PhoneAddress
	URL string `json:"url"`
	QR  []byte `json:"qr" doc:"A PNG of the URL"`
}

// Reach describes the ways to this workstation.
type Reach struct {
	Addresses   []PhoneAddress `json:"addresses"`
	Fingerprint string         `json:"fingerprint" doc:"SHA-256 of the certificate that phones install"`
}

// Destination names an address: another of this workstation's, or another workstation's.
type Destination struct {
	Address string `json:"address" maxLength:"2000"`
}

// SignInLink opens Reins signed in, once.
type SignInLink struct {
	URL string `json:"url"`
}

// AuditEntry records who did something that widens or uses access.
type AuditEntry struct {
	ID       int64  `json:"id"`
	At       int64  `json:"at"`
	DeviceID string `json:"deviceId"`
	Device   string `json:"device"`
	Action   string `json:"action"`
	Detail   string `json:"detail"`
}

// Pair starts a pairing.
func (c *Client) Pair(ctx context.Context, away bool) (Pairing, error) {
	return Call[Pairing](ctx, c, http.MethodPost, "/api/pairings", NewPairing{Away: away})
}

// AwaitPhone waits until a pairing is used or expires, and calls codeEnded if wrong
// tries end its code first. If ctx ends, so does the pairing: nobody is watching it.
func (c *Client) AwaitPhone(ctx context.Context, status PairingStatus, codeEnded func()) (PairingStatus, error) {
	path := "/api/pairings/" + url.PathEscape(status.ID)
	for {
		next, err := Call[PairingStatus](ctx, c, http.MethodPost, path+"/wait", status)
		if ctx.Err() != nil {
			return status, errors.Join(ctx.Err(), c.Do(context.WithoutCancel(ctx), http.MethodDelete, path, nil))
		}
		if status = next; err != nil || status.State != PairingOpen {
			return status, err
		}
		codeEnded()
	}
}

// SignInLink returns a link for the desktop's browser.
func (c *Client) SignInLink(ctx context.Context) (string, error) {
	link, err := Call[SignInLink](ctx, c, http.MethodPost, "/api/sign-in", nil)
	return link.URL, err
}
