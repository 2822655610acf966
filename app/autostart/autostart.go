// Package autostart has the desktop start Reins when the user logs in.
package autostart

import (
	"os"
	"path/filepath"
)

// Set turns starting at login on or off, for this program and this data folder.
func Set(on bool, dataDir string) error {
	if !on {
		return remove()
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if dataDir, err = filepath.Abs(dataDir); err != nil {
		return err
	}
	return install(program, dataDir)
}
