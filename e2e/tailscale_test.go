package e2e

import (
	"crypto/x509"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/internal/api"
)

const tailnetName = "desk.tail1.ts.net"

// tailscaleStandIn prints what Tailscale 1.100 does for the two commands that Reins runs.
const tailscaleStandIn = `#!/bin/sh
case "$*" in
"status --json --peers=false")
	echo '{"BackendState":"Running","Self":{"DNSName":"desk.tail1.ts.net."},"CurrentTailnet":{"MagicDNSEnabled":true}}' ;;
"cert --cert-file=- --key-file=- desk.tail1.ts.net")
	cat "$HOME"/tailscale/certs/* 2>/dev/null || { echo 'Access denied: cert access denied' >&2; exit 1; } ;;
*) exit 2 ;;
esac
`

// joinTailnet uses the real programs in $REINS_TEST_TAILSCALE, which `make test-tailscale`
// takes minutes to build, and otherwise the stand-in. Both keep certificates in ~/tailscale/certs.
func joinTailnet(t *testing.T, r *harness.Reins, trusted string) {
	t.Helper()
	programs, command := os.Getenv("REINS_TEST_TAILSCALE"), filepath.Join(r.Bin, "tailscale")
	if programs == "" {
		ip(t, "link add name tailscale0 type veth", "address add 100.64.0.1/32 dev tailscale0", "link set tailscale0 up")
		require.NoError(t, os.WriteFile(command, []byte(tailscaleStandIn), 0o755))
		return
	}
	const control = "127.0.0.1:9911"
	socket := "--socket=" + filepath.Join(r.Root, "tailscale.sock")
	for _, args := range [][]string{
		{"control", control},
		{"tailscaled", socket, "--statedir=" + filepath.Join(r.Home, "tailscale"), "--no-logs-no-support"},
	} {
		daemon := r.Command(filepath.Join(programs, args[0]), args[1:]...)
		// The control server is no issuer, so Tailscale has a certificate only once the test gives it one.
		daemon.Env = append(daemon.Env, "SSL_CERT_FILE="+trusted, "TS_DEBUG_ACME_DIRECTORY_URL=https://"+control, "PATH="+os.Getenv("PATH"))
		require.NoError(t, daemon.Start())
		t.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
	}
	require.NoError(t, os.WriteFile(command, []byte("#!/bin/sh\nexec '"+programs+"/tailscale' "+socket+` "$@"`), 0o755))
	harness.Until(t, "Tailscale is up", func() bool {
		return r.Command(command, "up", "--login-server=http://"+control, "--hostname=desk", "--accept-dns=false", "--netfilter-mode=off", "--timeout=30s").Run() == nil
	})
}

func TestAwayFromHomeUsesTailscalesNameAndCertificate(t *testing.T) {
	if !inOwnNetwork(t, "wlan0 192.168.1.20") {
		return
	}
	r := harness.New(t).Launch("serve")
	away := func() api.Pairing { return harness.JSON[api.Pairing](r, "pair", "--away") }
	require.Contains(t, away().Note, "Tailscale is not running")

	issued := filepath.Join(r.Root, tailnetName)
	require.NoError(t, r.Command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "90", "-subj", "/CN=tailnet",
		"-addext", "subjectAltName=DNS:"+tailnetName, "-keyout", issued+".key", "-out", issued+".crt").Run())
	joinTailnet(t, r, issued+".crt")
	require.Contains(t, harness.JSON[api.Pairing](r, "pair").URL, "192.168.1.20", "at home, Wi-Fi comes first")

	pairing := away()
	require.Contains(t, pairing.Note, "--operator")
	require.Equal(t, "https://"+tailnetName+":7443/", pairing.Links[0].Address)
	require.NotEmpty(t, pairing.Links[0].Warning)
	_, err := harness.FollowLink(t, phoneClient(t, r, "100.64.0.1"), pairing.URL)
	require.NoError(t, err, "Reins's own certificate serves")

	for _, part := range []string{".crt", ".key"} {
		r.Write(filepath.Join(r.Home, "tailscale", "certs", tailnetName+part), r.Read(issued+part))
	}
	client := phoneClient(t, r, "100.64.0.1")
	trust := client.Transport.(*http.Transport).TLSClientConfig
	trust.RootCAs = x509.NewCertPool()
	trust.RootCAs.AppendCertsFromPEM([]byte(r.Read(issued + ".crt")))
	pairing = away()
	require.Empty(t, pairing.Note+pairing.Links[0].Warning)
	phone, err := harness.FollowLink(t, client, pairing.URL)
	require.NoError(t, err)

	r.Restart()
	client.CloseIdleConnections()
	_, err = phone.Tabs(t.Context(), false)
	require.NoError(t, err)
	elsewhere := &api.Client{HTTP: phoneClient(t, r, "100.64.0.1"), Base: "https://other.tail1.ts.net:7443", Token: phone.Token}
	_, err = elsewhere.Tabs(t.Context(), false)
	require.ErrorContains(t, err, "certificate")
}
