//go:build !windows

package desktop

import (
	"fmt"
	"os"
	"path/filepath"
)

func linkCommand(program string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(home, ".local", "bin")
	link := filepath.Join(folder, "reins")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	// A link may be left from a Reins that has moved. Anything else there is the user's, and stays.
	if _, err := os.Readlink(link); err == nil {
		if err := os.Remove(link); err != nil {
			return "", err
		}
	}
	if err := os.Symlink(program, link); err != nil && link != program {
		return "", fmt.Errorf("cannot put reins on PATH: %w", err)
	}
	if !onPath() {
		return fmt.Sprintf("reins is now in %s. Add that folder to PATH in your shell's profile.", folder), nil
	}
	return "reins now works in a terminal.", nil
}
