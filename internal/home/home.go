// Package home is Reins's data folder, and the socket in it by which commands reach the running app.
package home

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

const (
	socketName = "reins.sock"
	// maxSocketPath is macOS's limit, the lowest.
	maxSocketPath = 103
)

// Dir returns the data folder: REINS_HOME, or the platform's usual place. It may not exist yet.
func Dir() (string, error) {
	if dir := os.Getenv("REINS_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find the data folder; set REINS_HOME: %w", err)
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "Reins"), nil
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local")), "Reins"), nil
	default:
		return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "reins"), nil
	}
}

// Listen opens the folder's socket, in place of any that a crash left. The caller holds the folder's lock.
func Listen(ctx context.Context, dir string) (net.Listener, error) {
	return atSocket(dir, func(path string) (net.Listener, error) {
		_ = os.Remove(path) // if it is still there, listening says so
		listener, err := new(net.ListenConfig).Listen(ctx, "unix", path)
		if err == nil && runtime.GOOS != "windows" {
			err = os.Chmod(path, 0o600)
		}
		return listener, err
	})
}

// Dial connects to the folder's socket.
func Dial(ctx context.Context, dir string) (net.Conn, error) {
	return atSocket(dir, func(path string) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", path) })
}

// atSocket reaches a socket whose path is too long for the system through a short-lived link.
func atSocket[T any](dir string, use func(path string) (T, error)) (none T, err error) {
	if path := filepath.Join(dir, socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	base := "/tmp" // TMPDIR can be as long as the data folder
	if runtime.GOOS == "windows" {
		base = ""
	}
	short, err := os.MkdirTemp(base, "reins")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(short)
	if err := os.Symlink(dir, filepath.Join(short, "d")); err != nil {
		return none, fmt.Errorf("the path of the data folder is too long for a socket; set REINS_HOME to a shorter one: %w", err)
	}
	return use(filepath.Join(short, "d", socketName))
}
