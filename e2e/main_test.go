// Package e2e tests the whole product through the real binary.
package e2e

import (
	"testing"

	"reins/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
