// Package leaks fails a package's tests if they leave a goroutine running.
package leaks

import (
	"fmt"
	"os"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// patience lets goroutines that are ending do so on a busy machine. goleak itself waits under a second.
const patience = 30 * time.Second

// Main is a package's TestMain.
func Main(m *testing.M) {
	if m.Run() != 0 {
		return
	}
	err := goleak.Find()
	for start := time.Now(); err != nil && time.Since(start) < patience; {
		err = goleak.Find()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
