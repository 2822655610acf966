package autostart

import (
	"errors"
	"os"

	"golang.org/x/sys/windows/registry"
)

const runKey, entryName = `Software\Microsoft\Windows\CurrentVersion\Run`, "Reins"

// Enabled reports whether Reins starts at login. It asks the system, where the user can also change it.
func Enabled() bool {
	return withRunKey(func(key registry.Key) error {
		_, _, err := key.GetStringValue(entryName)
		return err
	}) == nil
}

func install(program, dataDir string) error {
	command := `"` + program + `"`
	if os.Getenv("REINS_HOME") != "" { // An entry has no environment of its own.
		command = `cmd /d /c set "REINS_HOME=` + dataDir + `" && start "" ` + command
	}
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(entryName, command) })
}

func remove() error {
	err := withRunKey(func(key registry.Key) error { return key.DeleteValue(entryName) })
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}
