//go:build unix

package proc

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
)

// UserShell returns the command for an interactive shell.
func UserShell(env Env) Command { return Command{Path: cmp.Or(env.Get("SHELL"), "/bin/sh"), Env: env} }

func startOnTerminal(cmd *exec.Cmd, dir string, size Size) (*Terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = slave.Close() }()
	resize := func(size Size) error { return pty.Setsize(master, &pty.Winsize{Cols: size.Cols, Rows: size.Rows}) }
	_ = resize(size) // A program can do without a size, and the page sends it again.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setctty: true}
	t, err := startTree(cmd, dir)
	if err != nil {
		_ = master.Close()
		return nil, err
	}
	return &Terminal{newProcess(cmd.Process, t, keyboard{master, cmd.Process}, master), resize}, nil
}

// keyboard hangs up on Close. Closing the master would do that too, but lose the last output.
type keyboard struct {
	io.Writer
	leader *os.Process
}

func (k keyboard) Close() error { return k.leader.Signal(syscall.SIGHUP) }
