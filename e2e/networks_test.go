package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
)

// inOwnNetwork reports whether the test runs as root of a network namespace of its
// own, with these interfaces as "name address". If not, it has just run it there.
func inOwnNetwork(t *testing.T, interfaces ...string) bool {
	t.Helper()
	if os.Getenv("REINS_TEST_NETWORK") == "" {
		t.Parallel()
		cmd := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--net", os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "REINS_TEST_NETWORK=own")
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		require.Contains(t, string(output), "--- PASS: "+t.Name())
		return false
	}
	ip(t, "link set lo up")
	for _, each := range interfaces {
		name, address, _ := strings.Cut(each, " ")
		ip(t, "link add name "+name+" type veth", "address add "+address+"/24 dev "+name, "link set "+name+" up")
	}
	return true
}

func ip(t *testing.T, commands ...string) {
	t.Helper()
	for _, command := range commands {
		output, err := exec.CommandContext(t.Context(), "ip", strings.Fields(command)...).CombinedOutput()
		require.NoError(t, err, "ip %s: %s", command, output)
	}
}

func TestThePhoneFollowsTheWorkstationButNeverToAPublicAddress(t *testing.T) {
	if !inOwnNetwork(t, "docker0 172.17.0.1", "eth0 203.0.113.5", "tun0 10.8.0.2", "wlan0 192.168.1.20") {
		return
	}
	r := harness.New(t).Launch("serve")
	phone := pairPhone(t, r)
	require.Equal(t, "https://192.168.1.20:7443", phone.Base)
	reaches := func(host string) error {
		phone.Base = "https://" + host + ":7443"
		_, err := phone.Tabs(t.Context(), false)
		return err
	}
	require.NoError(t, reaches("10.8.0.2"))
	require.ErrorContains(t, reaches("203.0.113.5"), "203.0.113.5")
	insecure := &tls.Dialer{Config: &tls.Config{ServerName: "localhost", InsecureSkipVerify: true}} //nolint:gosec // to see that there is no handshake at all
	_, err := insecure.DialContext(t.Context(), "tcp", "203.0.113.5:7443")
	require.Error(t, err)

	ip(t, "address del 192.168.1.20/24 dev wlan0", "address add 192.168.9.7/24 dev wlan0")
	require.NoError(t, reaches("192.168.9.7"))
	require.Equal(t, phone.Base, harness.JSON[api.Status](r, "status").PhoneURL)

	ip(t, "link set wlan0 down", "link set tun0 down")
	require.Contains(t, r.Fail("pair"), "install Tailscale")
}

// tailscaleStandIn prints what Tailscale 1.100 does for the two commands that Reins runs.
const tailscaleStandIn = `#!/bin/sh
case "$*" in
"status --json --peers=false")
	echo '{"BackendState":"Running","Self":{"DNSName":"desk.tail1.ts.net."},"CurrentTailnet":{"MagicDNSEnabled":true}}' ;;
"cert --cert-file=- --key-file=- desk.tail1.ts.net")
	cat "$HOME/ts.crt" "$HOME/ts.key" 2>/dev/null || { echo 'Access denied: cert access denied' >&2; exit 1; } ;;
*) exit 2 ;;
esac
`

func TestAwayFromHomeUsesTailscalesNameAndCertificate(t *testing.T) {
	if !inOwnNetwork(t, "wlan0 192.168.1.20") {
		return
	}
	const tailnet = "https://desk.tail1.ts.net:7443/"
	r := harness.New(t).Launch("serve")
	away := func() api.Pairing { return harness.JSON[api.Pairing](r, "pair", "--away") }
	require.Contains(t, away().Note, "Tailscale is not running")

	ip(t, "link add name tailscale0 type veth", "address add 100.64.0.1/32 dev tailscale0", "link set tailscale0 up")
	require.NoError(t, os.WriteFile(filepath.Join(r.Bin, "tailscale"), []byte(tailscaleStandIn), 0o755))
	require.Contains(t, harness.JSON[api.Pairing](r, "pair").URL, "192.168.1.20", "at home, Wi-Fi comes first")

	pairing := away()
	require.Contains(t, pairing.Note, "--operator")
	require.Equal(t, tailnet, pairing.Links[0].Address)
	require.NotEmpty(t, pairing.Links[0].Warning)
	_, err := harness.FollowLink(t, phoneClient(t, r, "100.64.0.1"), pairing.URL)
	require.NoError(t, err, "Reins's own certificate stands in")

	certificate := filepath.Join(r.Home, "ts.crt")
	require.NoError(t, r.Command("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=tailnet",
		"-addext", "subjectAltName=DNS:desk.tail1.ts.net", "-keyout", filepath.Join(r.Home, "ts.key"), "-out", certificate).Run())
	client := phoneClient(t, r, "100.64.0.1")
	trust := client.Transport.(*http.Transport).TLSClientConfig
	trust.RootCAs = x509.NewCertPool()
	trust.RootCAs.AppendCertsFromPEM([]byte(r.Read(certificate)))
	pairing = away()
	require.Empty(t, pairing.Note+pairing.Links[0].Warning)
	phone, err := harness.FollowLink(t, client, pairing.URL)
	require.NoError(t, err)

	r.Restart()
	client.CloseIdleConnections()
	_, err = phone.Tabs(t.Context(), false)
	require.NoError(t, err)
	stranger := &api.Client{HTTP: phoneClient(t, r, "100.64.0.1"), Base: "https://other.tail1.ts.net:7443", Token: phone.Token}
	_, err = stranger.Tabs(t.Context(), false)
	require.ErrorContains(t, err, "certificate")
}
