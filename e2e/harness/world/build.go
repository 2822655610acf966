package world

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// Repo returns the repository's root.
var Repo = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
})

// Program is where a built program is kept.
func Program(name string) string { return filepath.Join(Repo(), ".cache", "bin", name) }

// Build brings reins, without tray or window, and the Junie stand-in up to date.
func Build() error {
	if err := BuildProgram("junie", "./e2e/standin/junie"); err != nil {
		return err
	}
	return BuildProgram("reins", "-tags", "nogui", ".")
}

// BuildProgram runs go build, which does nothing if the program is current.
func BuildProgram(name string, args ...string) error {
	if err := os.MkdirAll(filepath.Dir(Program(name)), 0o755); err != nil {
		return err
	}
	// Test packages run side by side, and must not replace a program that another has started.
	lock := flock.New(Program(name) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	cmd := exec.Command("go", append([]string{"build", "-o", Program(name)}, args...)...)
	cmd.Dir = Repo()
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return nil
}

// Isolated reports whether this process runs under e2e/isolate.
func Isolated() bool { return os.Getenv("REINS_TEST_ISOLATED") == "yes" }

// RerunIsolated runs this program again under e2e/isolate and returns its exit code.
func RerunIsolated() int {
	cmd := exec.Command(filepath.Join(Repo(), "e2e", "isolate"), os.Args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return cmd.ProcessState.ExitCode()
}
