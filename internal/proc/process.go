package proc

import (
	"io"
	"os"
	"syscall"
	"time"
)

// termGrace is how long a tree has to clean up after being asked to end, before it is killed.
const termGrace = 2 * time.Second

// Process is the leader of a running tree. When it exits, the rest of the tree is ended too.
type Process struct {
	Stdin io.WriteCloser
	// Stdout can be read to its end after the process has exited.
	Stdout io.Reader

	leader *os.Process
	tree   *tree
	stdout *output
	stderr *stderrTail // nil on a terminal, which has one output
	exited chan struct{}
	done   chan struct{}
	state  *os.ProcessState // set before exited closes
}

func newProcess(leader *os.Process, t *tree, stdin io.WriteCloser, stdout *os.File) *Process {
	out := &output{file: stdout}
	return &Process{
		Stdin: stdin, Stdout: out, stdout: out, leader: leader, tree: t,
		exited: make(chan struct{}), done: make(chan struct{}),
	}
}

// Pid returns the leader's process id.
func (p *Process) Pid() int { return p.leader.Pid }

// Done is closed once the whole tree has ended and StderrTail is complete.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit waits for Done and returns the exit code, or -1 and the name of the signal that ended the process.
func (p *Process) Exit() (code int, signal string) {
	<-p.done
	if p.state == nil {
		return -1, ""
	}
	if status, ok := p.state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return -1, status.Signal().String()
	}
	return p.state.ExitCode(), ""
}

// StderrTail returns the last lines written to stderr.
func (p *Process) StderrTail() string {
	if p.stderr == nil {
		return ""
	}
	return p.stderr.String()
}

// Descendants counts the live processes of the tree besides the leader.
func (p *Process) Descendants() int { return p.tree.descendants() }

// Stop closes stdin, gives the leader grace to exit by itself, then ends the tree. It returns when all have ended.
func (p *Process) Stop(grace time.Duration) {
	p.tree.survey() // While the leader lives, its children can still be traced to it.
	_ = p.Stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.tree.end(termGrace)
	}
	<-p.done
}

func (p *Process) reap() {
	p.state, _ = p.leader.Wait()
	close(p.exited)
	p.tree.end(termGrace)
	p.tree.release()
	_ = p.Stdin.Close()
	p.stdout.finish()
	if p.stderr != nil {
		p.stderr.finish()
	}
	close(p.done)
}
