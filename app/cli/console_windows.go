package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// attachConsole lets the tray's build, which has no console of its own, print in the terminal that started it.
func attachConsole() {
	const parentProcess = ^uint32(0)
	if attached, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(uintptr(parentProcess)); attached == 0 {
		return // it has one already, or was not started from a terminal
	}
	for stream, device := range map[**os.File]string{&os.Stdin: "CONIN$", &os.Stdout: "CONOUT$", &os.Stderr: "CONOUT$"} {
		// A stream that was redirected works as it is.
		if _, err := (*stream).Stat(); err != nil {
			if console, err := os.OpenFile(device, os.O_RDWR, 0); err == nil {
				*stream = console
			}
		}
	}
}
