package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB in sys/proc.h.
const zombie = 5

// processTable lists the user's live processes.
func processTable() []entry {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var table []entry
	for i := range infos {
		if e, alive := entryOf(&infos[i]); alive {
			table = append(table, e)
		}
	}
	return table
}

func lookUp(pid int) (e entry, alive bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return e, false
	}
	return entryOf(info)
}

func entryOf(info *unix.KinfoProc) (e entry, alive bool) {
	e.Pid, e.Start, e.parent = int(info.Proc.P_pid), info.Proc.P_starttime.Nano(), int(info.Eproc.Ppid)
	e.session, _ = unix.Getsid(e.Pid)
	return e, info.Proc.P_stat != zombie
}

func environment(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}

// bootID is constant: start times here are by the calendar, so they differ between boots.
func bootID() string { return "" }
