package mates

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"reins/internal/api"
	"reins/internal/fault"
)

const spentLink = "this link has been used or has expired; ask for a new one from `reins team invite`"

var errWrongCertificate = errors.New("its certificate is not the one that the link names, so nothing was sent")

// link is an invitation as text. All but the address is in the fragment, which a browser or a chat's preview never sends.
type link struct{ origin, secret, pin, repo string }

func (l link) String() string {
	// Dots, since a shell would take the link apart at an ampersand.
	return fmt.Sprintf("%s/#team=%s.%s.%s", l.origin, l.secret, l.pin, l.repo)
}

func parseLink(text string) (link, error) {
	const shortestCommit = 40
	// People paste the whole command, too.
	text = strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "reins team join"), ` "'`)
	if u, err := url.Parse(text); err == nil && u.Scheme == "https" && u.Host != "" {
		rest, isTeam := strings.CutPrefix(u.Fragment, "team=")
		if parts := strings.Split(rest, "."); isTeam && len(parts) == 3 && len(parts[2]) >= shortestCommit {
			return link{origin: "https://" + u.Host, secret: parts[0], pin: parts[1], repo: parts[2]}, nil
		}
	}
	return link{}, fault.Invalid("that is not a whole link from `reins team invite`; copy it again")
}

func pinOf(certificate []byte) string { return fmt.Sprintf("%x", sha256.Sum256(certificate)) }

// connect returns a client that talks only to the holder of the pinned certificate, with no proxy and no redirect.
func connect(origin, pin, token string) *api.Client {
	verify := func(state tls.ConnectionState) error {
		// The pin is the inviter's own authority, which outlasts the certificates for its addresses.
		options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates {
			if pinOf(certificate.Raw) == pin {
				options.Roots.AddCert(certificate)
			} else {
				options.Intermediates.AddCert(certificate)
			}
		}
		if _, err := state.PeerCertificates[0].Verify(options); err != nil {
			return errWrongCertificate
		}
		return nil
	}
	return &api.Client{Base: origin, Token: token, HTTP: &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{ForceAttemptHTTP2: true, TLSHandshakeTimeout: callTime, TLSClientConfig: &tls.Config{
			// This replaces the check against public authorities with that of the pin.
			InsecureSkipVerify: true, VerifyConnection: verify, MinVersion: tls.VersionTLS13,
		}},
	}}
}
