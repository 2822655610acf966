// Package icons holds the pictures of the desktop app. render.sh draws them.
package icons

import (
	"embed"
	"runtime"
)

// App is the application's icon, as PNG.
//
//go:embed app.png
var App []byte

//go:embed idle.png working.png waiting.png *.ico
var tray embed.FS

// Tray returns the icon for a tab state, in the format that this system's tray takes.
// The three differ in shape as well as colour.
func Tray(state string) ([]byte, error) {
	if runtime.GOOS == "windows" {
		return tray.ReadFile(state + ".ico")
	}
	return tray.ReadFile(state + ".png")
}
