package harness

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// Alive reports whether a process runs. One that has ended but is not yet reaped does not.
func Alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// StatusField reads a number from a status file under /proc.
func StatusField(path, name string) int {
	status, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	var value int
	_, _ = fmt.Sscan(rest, &value)
	return value
}

// Proc returns the path of one of the running Reins's files under /proc.
func (r *Reins) Proc(name string) string { return "/proc/" + strconv.Itoa(r.Process.Pid) + "/" + name }

// Memory returns Reins's resident memory in MiB, now and at its peak.
func (r *Reins) Memory() (now, peak float64) {
	r.t.Helper()
	now, peak = float64(StatusField(r.Proc("status"), "VmRSS"))/1024, float64(StatusField(r.Proc("status"), "VmHWM"))/1024
	require.Positive(r.t, now, "reins is not running")
	return now, peak
}
