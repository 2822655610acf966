package desktop

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// linkCommand uses the one folder that Windows keeps on every user's Path. A link there would need an administrator.
func linkCommand(program string) (string, error) {
	local := os.Getenv("LOCALAPPDATA")
	if local == "" {
		return "", errors.New("cannot put reins on Path: LOCALAPPDATA is not set")
	}
	// A batch file also makes the terminal wait for the command, which it does not for a program with no console.
	script := "@\"" + strings.ReplaceAll(program, "%", "%%") + "\" %*\r\n"
	return "reins now works in a terminal.", os.WriteFile(filepath.Join(local, "Microsoft", "WindowsApps", "reins.cmd"), []byte(script), 0o600)
}
