//go:build unix

package proc

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// shellDeadline allows for version managers, which take seconds, and gives up on an rc file that never ends.
	shellDeadline = 5 * time.Second
	// shellLinger is how long a job that an rc file left in the background may hold the shell's output open.
	shellLinger = 200 * time.Millisecond
	// envFence sets the environment apart from whatever the rc files print.
	envFence = "--reins-environment--"
)

var loginEnv = sync.OnceValue(func() Env { return completeFromShell(os.Environ(), shellDeadline) })

// LoginEnv returns the process's environment, completed by the user's login shell: a desktop launcher gives a bare
// PATH. The process's own variables and PATH entries win. The shell is asked once, and callers wait for that.
func LoginEnv() Env { return loginEnv() }

func completeFromShell(own Env, deadline time.Duration) Env {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	shell := cmp.Or(own.Get("SHELL"), "/bin/sh")
	modes := [][]string{{"-l", "-i"}}
	switch filepath.Base(shell) {
	case "bash": // As a login shell it skips .bashrc.
		modes = append(modes, []string{"-i"})
	case "csh", "tcsh": // They take -l only on its own.
		modes = [][]string{{"-i"}}
	}
	env := own
	for _, flags := range modes {
		env = env.completedBy(askShell(ctx, shell, flags, own))
	}
	return env
}

func askShell(ctx context.Context, shell string, flags []string, own Env) Env {
	script := "echo " + envFence + "; /usr/bin/env -0; echo " + envFence
	cmd := exec.CommandContext(ctx, shell, append(flags, "-c", script)...)
	cmd.Env = own
	// With no terminal and no stdin, an rc file that asks a question gets no answer and moves on.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = shellLinger
	out, err := cmd.Output()
	parts := strings.Split(string(out), envFence+"\n")
	if len(parts) < 3 {
		slog.Warn("the login shell did not report its environment", "shell", shell, "error", err)
		return nil
	}
	env := Env(strings.FieldsFunc(parts[len(parts)-2], func(r rune) bool { return r == 0 }))
	return env.Without("_", "PWD", "OLDPWD", "SHLVL", "PS1")
}

func sameName(a, b string) bool { return a == b }

func runnable(path string) (string, bool) {
	_, err := exec.LookPath(path)
	return path, err == nil
}
