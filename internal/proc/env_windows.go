package proc

import (
	"os"
	"strings"
)

// LoginEnv returns the process's environment: Windows gives every program the user's whole one.
func LoginEnv() Env { return os.Environ() }

func sameName(a, b string) bool { return strings.EqualFold(a, b) }

func runnable(path string) (string, bool) { return windowsProgram(path) }
