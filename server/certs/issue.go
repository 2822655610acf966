package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"github.com/moby/sys/atomicwriter"
)

const (
	// leafLife stays under the 825 days past which iOS refuses a certificate.
	leafLife = 820 * 24 * time.Hour
	// authorityLife outlasts the phones that install it.
	authorityLife = 20 * 365 * 24 * time.Hour
	// clockSlack lets a phone whose clock is behind accept a new certificate.
	clockSlack = 24 * time.Hour
)

// newIssuer makes a root, has it sign one intermediate and forgets its key. Some
// clients ignore the constraints of a root; all check those of an intermediate.
func newIssuer() (*tls.Certificate, error) {
	// The suffix tells several workstations apart in a phone's list.
	name := "Reins " + rand.Text()[:6]
	root, err := sign(authorityTemplate(name, 1), nil)
	if err != nil {
		return nil, err
	}
	return sign(authorityTemplate(name+" issuer", 0), root)
}

func authorityTemplate(name string, pathLength int) *x509.Certificate {
	return &x509.Certificate{
		Subject:                     pkix.Name{CommonName: name},
		NotAfter:                    time.Now().Add(authorityLife),
		IsCA:                        true,
		MaxPathLen:                  pathLength,
		MaxPathLenZero:              pathLength == 0,
		KeyUsage:                    x509.KeyUsageCertSign,
		PermittedDNSDomainsCritical: true,
		PermittedDNSDomains:         permittedDomains(),
		PermittedIPRanges:           permittedNetworks(),
	}
}

func newLeaf(issuer *tls.Certificate, host string) (*tls.Certificate, error) {
	// The name has a space: OpenSSL holds one that looks like a host against the constraints.
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: "Reins workstation"},
		NotAfter: time.Now().Add(leafLife),
		KeyUsage: x509.KeyUsageDigitalSignature,
	}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	return sign(template, issuer)
}

// sign gives template a new key and returns it with its chain. With no parent it signs itself.
func sign(template *x509.Certificate, parent *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template.NotBefore = time.Now().Add(-clockSlack)
	template.BasicConstraintsValid = true
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	if parent == nil {
		parent = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent.Leaf, key.Public(), parent.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: append([][]byte{der}, parent.Certificate...), PrivateKey: key, Leaf: leaf}, err
}

func read(path string) (*tls.Certificate, error) {
	cert, err := tls.LoadX509KeyPair(path, path)
	return &cert, err
}

// write keeps key and chain in one file, so that a crash cannot leave half of a pair.
func write(path string, cert *tls.Certificate) error {
	key, err := x509.MarshalPKCS8PrivateKey(cert.PrivateKey)
	if err != nil {
		return err
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
	for _, der := range cert.Certificate {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	return atomicwriter.WriteFile(path, text, 0o600)
}
