package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
)

// phoneClient trusts the certificate that Reins offers for download, and finds
// every name at the address of wlan0, or at ip if one is given.
func phoneClient(t *testing.T, r *harness.Reins, ip ...string) *http.Client {
	t.Helper()
	download, err := (&api.Client{HTTP: http.DefaultClient, Base: r.URL}).Open(t.Context(), http.MethodGet, "/reins-ca.crt", nil)
	require.NoError(t, err)
	der, err := io.ReadAll(download)
	require.NoError(t, err)
	require.NoError(t, download.Close())
	root, err := x509.ParseCertificate(der)
	require.NoError(t, err)
	trust := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	trust.RootCAs.AddCert(root)
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		if host, port, _ := net.SplitHostPort(address); net.ParseIP(host) == nil {
			address = net.JoinHostPort(append(ip, "192.168.77.2")[0], port)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	return &http.Client{Transport: &http.Transport{TLSClientConfig: trust, DialContext: dial, ForceAttemptHTTP2: true}}
}

func pairPhone(t *testing.T, r *harness.Reins) *api.Client {
	t.Helper()
	phone, err := harness.FollowLink(t, phoneClient(t, r), harness.JSON[api.Pairing](r, "pair").URL)
	require.NoError(t, err)
	return phone
}

func TestAPhoneGetsPagesCompressedAndEventsPlain(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	tab, phone := r.NewTab("junie"), pairPhone(t, r)
	tab.Ask("items 30")
	compressed := func(method, path string) bool {
		request, err := http.NewRequestWithContext(t.Context(), method, phone.Base+path, strings.NewReader(`{"tab":"`+tab.ID+`"}`))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + phone.Token}, "Content-Type": {"application/json"}}
		response, err := phone.HTTP.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusOK, response.StatusCode)
		return response.Uncompressed // set if Go's client had to decompress it
	}
	require.True(t, compressed(http.MethodGet, "/api/conversations/"+tab.ID+"/items"))
	require.False(t, compressed(http.MethodPost, "/api/events"))
}

func TestAPhonePairsSurvivesARestartAndIsRevoked(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	require.Empty(t, harness.JSON[api.Status](r, "status").PhoneURL)
	require.Equal(t, "[]", r.Run("devices", "list", "--json"))
	require.Contains(t, r.Run("pair"), "█")

	pairing := harness.JSON[api.Pairing](r, "pair")
	require.True(t, strings.HasPrefix(pairing.URL, "https://192.168.77.2:"), pairing.URL)
	phone, err := harness.FollowLink(t, phoneClient(t, r), pairing.URL)
	require.NoError(t, err)
	_, err = harness.FollowLink(t, phone.HTTP, pairing.URL)
	require.ErrorContains(t, err, "already been used")

	r.Restart()
	require.Equal(t, phone.Base, harness.JSON[api.Status](r, "status").PhoneURL)
	devices := harness.JSON[[]api.Device](r, "devices", "list")
	require.Len(t, devices, 1)
	require.Contains(t, r.Fail("devices", "revoke", "nope"), "reins devices list")

	revoked := false
	for _, err := range phone.Events(t.Context(), api.Subscription{}) {
		if !revoked {
			require.NoError(t, err)
			r.Run("devices", "revoke", devices[0].ID)
			revoked = true
		}
	}
	_, err = phone.Tabs(t.Context(), false)
	require.Error(t, err)
	r.Restart()
	require.Empty(t, harness.JSON[api.Status](r, "status").PhoneURL)
}

func TestPhonesGetInOnceATakenPortIsFree(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	phone := pairPhone(t, r)
	address, err := url.Parse(phone.Base)
	require.NoError(t, err)
	r.Quit()
	other, err := new(net.ListenConfig).Listen(t.Context(), "tcp4", address.Host)
	require.NoError(t, err)
	require.Empty(t, harness.JSON[api.Status](r.Serve(), "status").PhoneURL)

	require.NoError(t, other.Close())
	harness.Until(t, "the phone gets in", func() bool {
		_, err := phone.Tabs(t.Context(), false)
		return err == nil
	})
}

func TestTheLocalNameHasACertificateToo(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	links := harness.JSON[api.Pairing](r, "pair").Links
	require.Len(t, links, 2)
	require.Contains(t, links[1].URL, ".local:")
	phone, err := harness.FollowLink(t, phoneClient(t, r), links[1].URL)
	require.NoError(t, err)
	_, err = phone.Tabs(t.Context(), false)
	require.NoError(t, err)
}

func TestOpenKeepsTheSecretOutOfArguments(t *testing.T) {
	t.Parallel()
	r := harness.Start(t)
	opened := filepath.Join(r.Root, "opened")
	require.NoError(t, os.WriteFile(filepath.Join(r.Bin, "xdg-open"), []byte("#!/bin/sh\nprintf %s \"$*\" > "+opened), 0o755))
	r.Run("open")
	page, err := url.Parse(r.Read(opened))
	require.NoError(t, err)
	require.Equal(t, &url.URL{Scheme: "file", Path: filepath.Join(r.Data, "open-reins.html")}, page)
	info, err := os.Stat(page.Path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
	require.Contains(t, r.Read(page.Path), r.URL+"/#pair=")

	desktop, err := harness.FollowLink(t, http.DefaultClient, r.Run("open", "--print"))
	require.NoError(t, err)
	_, err = desktop.Tabs(t.Context(), false)
	require.NoError(t, err)
	r.Restart()
	desktop.Base = r.URL
	_, err = desktop.Tabs(t.Context(), false)
	require.ErrorContains(t, err, "not signed in")
}
