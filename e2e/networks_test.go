package e2e

import (
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"os/exec"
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
	handshake := func(from, to string) error {
		dialer := &tls.Dialer{
			NetDialer: &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}},
			Config:    &tls.Config{ServerName: "localhost", RootCAs: phone.HTTP.Transport.(*http.Transport).TLSClientConfig.RootCAs},
		}
		_, err := dialer.DialContext(t.Context(), "tcp", to+":7443")
		return err
	}
	require.NoError(t, handshake("10.8.0.2", "192.168.1.20"))
	require.Error(t, handshake("10.8.0.2", "203.0.113.5"))
	require.Error(t, handshake("203.0.113.5", "192.168.1.20"), "as through a forwarded port")

	ip(t, "address del 192.168.1.20/24 dev wlan0", "address add 192.168.9.7/24 dev wlan0")
	require.NoError(t, reaches("192.168.9.7"))
	require.Equal(t, phone.Base, harness.JSON[api.Status](r, "status").PhoneURL)

	ip(t, "link set wlan0 down", "link set tun0 down")
	require.Contains(t, r.Fail("pair"), "install Tailscale")
}
