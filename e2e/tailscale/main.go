// Command control is a tailnet's control server and relay on loopback, made of Tailscale's
// own test parts. It is a module apart, to keep Tailscale out of Reins's dependencies.
package main

import (
	"log"
	"net/http"
	"os"
	"testing"

	"tailscale.com/tailcfg"
	"tailscale.com/tstest/integration"
	"tailscale.com/tstest/integration/testcontrol"
)

// noTest gives the relay the little that it wants of a test.
type noTest struct{ testing.TB }

func (noTest) Helper()             {}
func (noTest) Logf(string, ...any) {}
func (noTest) Cleanup(func())      {}

func main() {
	address := os.Args[1]
	log.Fatal(http.ListenAndServe(address, &testcontrol.Server{
		ExplicitBaseURL: "http://" + address,
		MagicDNSDomain:  "tail1.ts.net",
		DNSConfig:       &tailcfg.DNSConfig{Proxied: true},
		DERPMap:         integration.RunDERPAndSTUN(noTest{}, log.Printf, "127.0.0.1"),
	}))
}
