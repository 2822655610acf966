package phone

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/server/auth"
	"reins/server/certs"
)

func newDoor(t *testing.T, dir, addr string) (*Door, error) {
	t.Helper()
	db, err := store.Open(filepath.Join(dir, "reins.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	saved, err := settings.Open(t.Context(), db)
	require.NoError(t, err)
	guard, err := auth.New(db, new(notify.Topics))
	require.NoError(t, err)
	return New(addr, certs.New(dir), guard, saved)
}

// start serves a handler that pairs whoever posts a secret in the query.
func start(t *testing.T, dir, addr string) *Door {
	t.Helper()
	d, err := newDoor(t, dir, addr)
	require.NoError(t, err)
	d.Start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := d.auth.Redeem(r.Context(), api.PairRequest{Secret: r.URL.RawQuery}); err != nil {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	go d.Run(t.Context())
	return d
}

func pairPhone(t *testing.T, d *Door) {
	t.Helper()
	pairing, err := d.Pair(t.Context(), false)
	require.NoError(t, err)
	root, err := d.Certs.Root()
	require.NoError(t, err)
	trust := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	trust.RootCAs.AddCert(root)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true}}
	defer client.CloseIdleConnections()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, strings.Replace(pairing.URL, "#pair=", "api/pair?", 1), nil)
	require.NoError(t, err)
	response, err := client.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.Equal(t, "HTTP/2.0", response.Proto)
}

func occupy(t *testing.T, url string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(t.Context(), "tcp", strings.TrimPrefix(url, "https://"))
}

func TestTheDoorIsOpenOnlyForPairedPhonesAndKeepsItsPort(t *testing.T) {
	dir := t.TempDir()
	d := start(t, dir, "127.0.0.1:0")
	require.Empty(t, d.URL())
	pairPhone(t, d)
	url := d.URL()
	d.close()

	d = start(t, dir, "127.0.0.1:0")
	require.Equal(t, url, d.URL())
	devices, err := d.auth.Devices(t.Context())
	require.NoError(t, err)
	require.NoError(t, d.auth.Revoke(t.Context(), devices[0].ID))
	require.Eventually(t, func() bool { return d.URL() == "" }, time.Minute, 50*time.Millisecond)

	other, err := occupy(t, url)
	require.NoError(t, err)
	defer func() { require.NoError(t, other.Close()) }()
	pairPhone(t, d)
	require.NotEqual(t, url, d.URL(), "with no phone to lose, another port will do")
}

func TestABusyPortThatPhonesUseIsAnError(t *testing.T) {
	dir := t.TempDir()
	d := start(t, dir, "127.0.0.1:0")
	pairPhone(t, d)
	url := d.URL()
	d.close()
	other, err := occupy(t, url)
	require.NoError(t, err)

	d = start(t, dir, "127.0.0.1:0")
	_, err = d.Pair(t.Context(), false)
	require.ErrorContains(t, err, "stop the program that has it")
	require.NoError(t, other.Close())
	pairPhone(t, d)
	require.Equal(t, url, d.URL())
}

func TestPhoneAddrMustBePrivate(t *testing.T) {
	for addr, want := range map[string]string{
		"203.0.113.5:7443": "not a private address", "example.com:1": "not a private address",
		"7443": "not HOST:PORT", "10.0.0.1:70000": "not HOST:PORT",
	} {
		_, err := newDoor(t, t.TempDir(), addr)
		require.ErrorContains(t, err, want)
	}
}

func cardsOf(pairs ...string) func() ([]card, error) {
	var cards []card
	for i := 0; i < len(pairs); i += 2 {
		cards = append(cards, card{pairs[i], []netip.Addr{netip.MustParseAddr(pairs[i+1])}})
	}
	return func() ([]card, error) { return cards, nil }
}

func TestWiFiComesFirstAndTheOthersCanBeChosen(t *testing.T) {
	for _, names := range [][4]string{
		{"tailscale0", "docker0", "tun0", "wlp3s0"},
		{"utun4", "bridge100", "utun5", "en0"},
		{"Tailscale", "vEthernet (WSL)", "OpenVPN Data Channel", "Wi-Fi"},
	} {
		cards, _ := cardsOf("lo", "127.0.0.1", "eth1", "203.0.113.5", "eth2", "169.254.1.1",
			names[0], "100.64.0.9", names[1], "172.17.0.1", names[2], "10.8.0.2", names[3], "192.168.1.20")()
		var order []string
		for _, a := range rank(cards) {
			order = append(order, a.ip.String())
		}
		require.Equal(t, []string{"192.168.1.20", "100.64.0.9", "10.8.0.2", "172.17.0.1"}, order)
	}
}

func TestAMachineWithOnlyAPublicAddressOpensNothing(t *testing.T) {
	d := start(t, t.TempDir(), "")
	d.cards = cardsOf("eth0", "203.0.113.5", "docker0", "172.17.0.1")
	_, err := d.Pair(t.Context(), false)
	require.ErrorContains(t, err, "Tailscale")

	require.NoError(t, d.settings.Set(PublicURLKey, "https://example.com:8443/x/y"))
	pairing, err := d.Pair(t.Context(), true)
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(pairing.URL, "https://example.com:8443/x/y/#pair="), pairing.URL)
	require.Empty(t, pairing.Note)
	require.Zero(t, d.openPort())
}
