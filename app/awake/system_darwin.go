package awake

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strconv"

	"reins/internal/proc"
)

// inhibit runs caffeinate, which ends by itself if Reins does.
func inhibit(supervisor *proc.Supervisor) (func(), error) {
	p, err := supervisor.Start(proc.Command{Path: "/usr/bin/caffeinate", Args: []string{"-i", "-w", strconv.Itoa(os.Getpid())}})
	if err != nil {
		return nil, err
	}
	return func() {
		p.Stop(0)
		_, _ = io.Copy(io.Discard, p.Stdout)
	}, nil
}

func onMains() bool {
	source, _ := exec.Command("/usr/bin/pmset", "-g", "ps").Output()
	return bytes.Contains(source, []byte("'AC Power'"))
}
