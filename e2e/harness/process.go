package harness

import (
	"fmt"
	"os"
	"strings"
)

// Alive reports whether a process runs. One that has ended but is not yet reaped does not.
func Alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}
