//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Detach prepares a short command that no Supervisor runs. It takes away the terminal,
// where ssh would ask for a passphrase, and makes cancelling end hooks and helpers too,
// by a signal on which git removes its locks.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
