package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"

	"reins/internal/secret"
)

// Command says what to run.
type Command struct {
	// Path is the program; a bare name is looked for on Env's PATH.
	Path string
	// Args are the arguments after the program's name.
	Args []string
	Dir  string
	// Env is the whole environment; nil means LoginEnv.
	Env Env
	// OnStderr, if set, gets each line of stderr, from one goroutine.
	OnStderr func(line string)
	// Stdin, if set, is handed the process's stdin by Run, which would otherwise close it.
	Stdin func(io.Writer)
}

// Supervisor starts process trees and notes them on disk, so that none outlives a crash for long.
type Supervisor struct {
	// Secrets are masked in the output of every process.
	Secrets secret.Masker

	dir string

	mu   sync.Mutex
	live map[*Process]struct{}
}

// NewSupervisor keeps its notes in dir, and first ends the trees that an earlier run left there.
func NewSupervisor(dir string) (*Supervisor, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := endLeftovers(dir); err != nil {
		return nil, fmt.Errorf("ending processes left by the last run: %w", err)
	}
	return &Supervisor{dir: dir, live: map[*Process]struct{}{}}, nil
}

// Start runs a command as the leader of a new tree. The caller reads Stdout to its end.
func (s *Supervisor) Start(c Command) (*Process, error) {
	cmd, err := c.resolve()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := stdioPipes()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirs)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	t, err := startTree(cmd, s.dir)
	if err != nil {
		closeAll(ours)
		return nil, fmt.Errorf("starting %s: %w", c.Path, err)
	}
	p := newProcess(cmd.Process, t, ours[0], ours[1])
	p.Stdout = s.Secrets.Reader(p.Stdout)
	p.stderr = collectStderr(&output{file: ours[2]}, &s.Secrets, c.OnStderr)
	s.watch(p)
	return p, nil
}

// Close ends every tree that is still running.
func (s *Supervisor) Close() {
	var stopping sync.WaitGroup
	s.mu.Lock()
	for p := range s.live {
		stopping.Go(func() { p.Stop(0) })
	}
	s.mu.Unlock()
	stopping.Wait()
}

func (s *Supervisor) watch(p *Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live[p] = struct{}{}
	go func() {
		p.reap()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.live, p)
	}()
}

func (c Command) resolve() (*exec.Cmd, error) {
	env := c.Env
	if env == nil {
		env = LoginEnv()
	}
	path, err := env.LookPath(c.Path)
	if err != nil {
		return nil, err
	}
	if c.Dir != "" {
		// The system would report a missing folder as a missing program.
		if _, err := os.Stat(c.Dir); err != nil {
			return nil, fmt.Errorf("the working folder is not there: %w", err)
		}
		env = env.With("PWD=" + c.Dir)
	}
	return &exec.Cmd{Path: path, Args: append([]string{path}, c.Args...), Dir: c.Dir, Env: env}, nil
}

// stdioPipes returns both ends of stdin, stdout and stderr.
func stdioPipes() (ours, theirs []*os.File, err error) {
	for range 3 {
		r, w, err := os.Pipe()
		if err != nil {
			closeAll(append(ours, theirs...))
			return nil, nil, err
		}
		ours, theirs = append(ours, r), append(theirs, w)
	}
	ours[0], theirs[0] = theirs[0], ours[0]
	return ours, theirs, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
