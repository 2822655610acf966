package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// processTable lists the live processes.
func processTable() []entry {
	files, _ := os.ReadDir("/proc")
	var table []entry
	for _, file := range files {
		if pid, err := strconv.Atoi(file.Name()); err == nil {
			if e, alive := lookUp(pid); alive {
				table = append(table, e)
			}
		}
	}
	return table
}

// lookUp reads proc_pid_stat(5). A zombie has an entry, but is not alive.
func lookUp(pid int) (e entry, alive bool) {
	const state, parent, session, startTime = 0, 1, 3, 19 // fields after the name, which may itself hold ")"
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startTime {
		return e, false
	}
	e.Pid = pid
	e.parent, _ = strconv.Atoi(fields[parent])
	e.session, _ = strconv.Atoi(fields[session])
	e.Start, _ = strconv.ParseInt(fields[startTime], 10, 64)
	return e, fields[state] != "Z"
}

func environment(pid int) []byte {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return data
}

// bootID tells boots apart, since start times count from the boot.
func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(id)
}
