package certs

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func verify(t *testing.T, a *Authority, leaf *tls.Certificate, host string) error {
	t.Helper()
	root, err := a.Root()
	require.NoError(t, err)
	options := x509.VerifyOptions{DNSName: host, Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
	options.Roots.AddCert(root)
	options.Intermediates.AddCert(a.issuer.Leaf)
	_, err = leaf.Leaf.Verify(options)
	return err
}

func TestLeavesVerifyAndSurviveARestart(t *testing.T) {
	dir := t.TempDir()
	a := New(dir)
	for _, host := range []string{"127.0.0.1", "192.168.1.7", "100.101.1.2", "fd7a::1", "desk.local", "desk.tail1.ts.net", "localhost"} {
		leaf, err := a.Leaf(host)
		require.NoError(t, err)
		require.NoError(t, verify(t, a, leaf, host))
		require.Less(t, leaf.Leaf.NotAfter.Sub(leaf.Leaf.NotBefore), 825*24*time.Hour)

		again, err := New(dir).Leaf(host)
		require.NoError(t, err)
		require.Equal(t, leaf.Certificate, again.Certificate)
	}
}

func TestAStolenKeyCannotVouchForPublicSites(t *testing.T) {
	a := New(t.TempDir())
	require.NoError(t, a.loadIssuer())
	require.True(t, a.issuer.Leaf.PermittedDNSDomainsCritical)
	require.True(t, a.issuer.Leaf.MaxPathLenZero)
	for _, host := range []string{"example.com", "notlocal", "ts.net.example.com", "203.0.113.5", "2001:db8::1"} {
		_, err := a.Leaf(host)
		require.ErrorContains(t, err, "not a private address")

		forged, err := newLeaf(a.issuer, host)
		require.NoError(t, err)
		require.ErrorContains(t, verify(t, a, forged, host), "not authorized to sign")
	}
}

func TestOnlyTheIntermediateKeyIsKept(t *testing.T) {
	dir := t.TempDir()
	root, err := New(dir).Root()
	require.NoError(t, err)
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	text, err := os.ReadFile(files[0])
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(text), "BEGIN PRIVATE KEY"))
	kept, err := read(files[0])
	require.NoError(t, err)
	require.NotEqual(t, root.RawSubjectPublicKeyInfo, kept.Leaf.RawSubjectPublicKeyInfo)
}

func TestALeafIsRenewedBeforeItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := New(t.TempDir())
		first, err := a.Leaf("10.0.0.2")
		require.NoError(t, err)
		time.Sleep(leafLife - renewBefore + time.Hour)
		second, err := a.Leaf("10.0.0.2")
		require.NoError(t, err)
		require.True(t, second.Leaf.NotAfter.After(first.Leaf.NotAfter))
	})
}

func TestADamagedAuthorityIsReplacedOnlyByTheUser(t *testing.T) {
	dir := t.TempDir()
	_, err := New(dir).Leaf("10.0.0.2")
	require.NoError(t, err)
	path := filepath.Join(dir, "authority.pem")
	require.NoError(t, os.WriteFile(path, []byte("junk"), 0o600))
	_, err = New(dir).Leaf("10.0.0.2")
	require.ErrorContains(t, err, "authority.pem is damaged")

	require.NoError(t, os.Remove(path))
	a := New(dir)
	leaf, err := a.Leaf("10.0.0.2")
	require.NoError(t, err)
	require.NoError(t, verify(t, a, leaf, "10.0.0.2"))
}
