//go:build amd64 || arm64

package store

import (
	"bytes"
	"reflect"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"modernc.org/libc"
)

// If libc renamed either variable, the linker would give this package one of its own and say nothing.
func TestTrimReachesTheAllocatorOfSQLite(t *testing.T) {
	tls := libc.NewTLS()
	defer tls.Close()
	allocated := make(chan uintptr, 1)
	allocatorLock.Lock()
	go func() { allocated <- libc.Xmalloc(tls, 1) }()
	for stacks := make([]byte, 1<<20); !bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("[sync.Mutex.Lock")); runtime.Gosched() {
		if len(allocated) > 0 {
			t.Error("libc allocates under another lock")
			break
		}
	}
	allocatorLock.Unlock()
	libc.Xfree(tls, <-allocated)
	require.False(t, reflect.ValueOf(allocator).IsZero(), "libc allocates from another allocator")
}
