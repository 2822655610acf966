//go:build !linux

package login

// keychainPresent is true, since macOS and Windows always have one.
func keychainPresent() bool { return true }
