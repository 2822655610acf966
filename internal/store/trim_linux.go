//go:build amd64 || arm64

package store

import (
	"sync"
	_ "unsafe" // for go:linkname

	"modernc.org/memory"
)

// Later versions of libc offer this as MemTrim, but the driver works only with the one that it pins.
var (
	//go:linkname allocator modernc.org/libc.allocator
	allocator memory.Allocator
	//go:linkname allocatorLock modernc.org/libc.allocatorMu
	allocatorLock sync.Mutex
)

// trim returns to the system what SQLite has freed.
func trim() error {
	allocatorLock.Lock()
	defer allocatorLock.Unlock()
	return allocator.Trim()
}
