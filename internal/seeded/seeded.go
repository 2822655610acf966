// Package seeded runs property tests on the same cases every time. Only tests import it.
package seeded

import (
	"flag"
	"os"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tries a property on a number of cases. With REINS_SOAK set it tries fifty times as many, from a fresh seed.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	seed := "1"
	if os.Getenv("REINS_SOAK") != "" {
		cases, seed = cases*50, "0"
	}
	for name, value := range map[string]string{"rapid.checks": strconv.Itoa(cases), "rapid.seed": seed, "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
