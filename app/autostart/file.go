//go:build unix

package autostart

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"reins/internal/workspace"
)

// Enabled reports whether Reins starts at login. It asks the system, where the user can also change it.
func Enabled() bool {
	path, _ := entryPath()
	entry, err := os.ReadFile(path)
	return err == nil && !strings.Contains(string(entry), "Hidden=true") && !strings.Contains(string(entry), "Autostart-enabled=false")
}

func entryPath() (string, error) {
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "LaunchAgents", "reins.plist"), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "reins.desktop"), err
}

func install(program, dataDir string) error {
	path, err := entryPath()
	if err != nil {
		return err
	}
	entry := desktopEntry(program, dataDir)
	if runtime.GOOS == "darwin" {
		entry = launchAgent(program, dataDir)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return workspace.WriteFile(path, []byte(entry), 0o644)
}

func remove() error {
	path, err := entryPath()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// desktopEntry escapes twice, as the Desktop Entry specification has it: for the quotes, then for the file.
func desktopEntry(program, dataDir string) string {
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`).Replace
	return fmt.Sprintf("[Desktop Entry]\nType=Application\nName=Reins\nExec=env \"REINS_HOME=%s\" \"%s\"\n", escape(dataDir), escape(program))
}

func launchAgent(program, dataDir string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>reins</string>
<key>Program</key><string>%s</string>
<key>EnvironmentVariables</key><dict><key>REINS_HOME</key><string>%s</string></dict>
<key>RunAtLoad</key><true/>
</dict></plist>
`, html.EscapeString(program), html.EscapeString(dataDir))
}
