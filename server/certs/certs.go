// Package certs is the workstation's private certificate authority, which can
// vouch only for private addresses and names.
package certs

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// renewBefore is how long before its end a leaf is replaced.
const renewBefore = 30 * 24 * time.Hour

// Authority issues and keeps the certificates in one folder. It touches the disk
// only once it is first asked for one.
type Authority struct {
	dir string

	mu     sync.Mutex
	issuer *tls.Certificate // the intermediate with its key, then the root
	leaves map[string]*tls.Certificate
}

// New returns the authority kept in dir.
func New(dir string) *Authority {
	return &Authority{dir: dir, leaves: map[string]*tls.Certificate{}}
}

// Root returns the certificate that a phone installs.
func (a *Authority) Root() (*x509.Certificate, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.loadIssuer(); err != nil {
		return nil, err
	}
	return x509.ParseCertificate(a.issuer.Certificate[1])
}

// Leaf returns the certificate for host. It stays the same across restarts,
// because a browser remembers an accepted warning by the exact certificate.
func (a *Authority) Leaf(host string) (*tls.Certificate, error) {
	if !Covers(host) {
		return nil, fmt.Errorf("%s is not a private address or name, so Reins has no certificate for it", host)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if leaf := a.leaves[host]; leaf != nil && fresh(leaf) {
		return leaf, nil
	}
	if err := a.loadIssuer(); err != nil {
		return nil, err
	}
	// Escaped, as Windows allows no colon of an IPv6 address in a file's name.
	path := filepath.Join(a.dir, "leaf-"+url.QueryEscape(host)+".pem")
	leaf, err := read(path)
	if err != nil || !fresh(leaf) || leaf.Leaf.CheckSignatureFrom(a.issuer.Leaf) != nil {
		if leaf, err = newLeaf(a.issuer, host); err != nil {
			return nil, err
		}
		if err := write(path, leaf); err != nil {
			return nil, err
		}
	}
	a.leaves[host] = leaf
	return leaf, nil
}

func fresh(leaf *tls.Certificate) bool { return time.Until(leaf.Leaf.NotAfter) > renewBefore }

func (a *Authority) loadIssuer() error {
	if a.issuer != nil {
		return nil
	}
	path := filepath.Join(a.dir, "authority.pem")
	issuer, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		issuer, err = createIssuer(path)
	} else if err != nil || len(issuer.Certificate) != 2 {
		// Phones may have installed it, so replacing it is the user's decision.
		return fmt.Errorf("%s is damaged or unreadable: restore it, or delete it and install the new certificate on each phone", path)
	}
	a.issuer = issuer
	return err
}

func createIssuer(path string) (*tls.Certificate, error) {
	issuer, err := newIssuer()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if err := write(path, issuer); err != nil {
		return nil, err
	}
	return issuer, nil
}
