// Package terminal keeps pseudo-terminals running on the workstation, with their recent output,
// so that any screen can attach to one and carry on after a reconnect.
package terminal

import (
	"crypto/rand"
	"io"
	"slices"
	"sync"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/notify"
	"reins/internal/proc"
)

// scrollback is the output kept for a screen that attaches late: a few thousand lines, a second on a slow link.
const scrollback = 256 << 10

// Set holds the terminals, at most one for each owner.
type Set struct {
	supervisor *proc.Supervisor

	mu      sync.Mutex
	byOwner map[string]*Terminal
}

// NewSet returns an empty set.
func NewSet(supervisor *proc.Supervisor) *Set {
	return &Set{supervisor: supervisor, byOwner: map[string]*Terminal{}}
}

// Open returns the owner's terminal, and starts one with this command if it has none that still runs.
func (s *Set) Open(owner string, command proc.Command) (*Terminal, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.byOwner[owner]; t != nil && !t.Since(0).Ended {
		return t, nil
	}
	process, err := s.supervisor.StartTerminal(command, proc.Size{Cols: 80, Rows: 24})
	if err != nil {
		return nil, fault.Unavailable("%w", err)
	}
	t := &Terminal{ID: rand.Text(), Terminal: process}
	s.byOwner[owner] = t
	go t.record()
	return t, nil
}

// Find returns a terminal by its id.
func (s *Set) Find(id string) (*Terminal, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.byOwner {
		if t.ID == id {
			return t, nil
		}
	}
	return nil, fault.NotFound("that terminal has ended; open a new one")
}

// Close ends the owner's terminal, if it has one, and all that runs in it.
func (s *Set) Close(owner string) {
	s.mu.Lock()
	t := s.byOwner[owner]
	delete(s.byOwner, owner)
	s.mu.Unlock()
	if t != nil {
		t.Stop(0)
	}
}

// Terminal is one running program and what it has drawn.
type Terminal struct {
	*proc.Terminal
	ID string
	// Changed signals new output, and the end.
	Changed notify.Signal

	mu     sync.Mutex
	recent []byte
	total  int64
	ended  bool
}

func (t *Terminal) record() {
	buffer := make([]byte, 32<<10)
	for ended := false; !ended; {
		n, err := t.Stdout.Read(buffer)
		t.mu.Lock()
		if len(t.recent) > 2*scrollback {
			t.recent = slices.Clone(t.recent[len(t.recent)-scrollback:])
		}
		t.recent, t.total = append(t.recent, buffer[:n]...), t.total+int64(n)
		t.ended, ended = err != nil, err != nil
		t.mu.Unlock()
		t.Changed.Notify()
	}
}

// Since returns the output after offset, or all that is kept if some of that is gone.
func (t *Terminal) Since(offset int64) api.TerminalOutput {
	t.mu.Lock()
	defer t.mu.Unlock()
	missing, kept := t.total-offset, int64(min(len(t.recent), scrollback))
	out := api.TerminalOutput{Offset: t.total, Ended: t.ended, Reset: missing < 0 || missing > kept}
	if out.Reset {
		missing = kept
	}
	out.Data = t.recent[int64(len(t.recent))-missing:] // Recorded bytes never change, so they can be shared.
	return out
}

// Send applies a screen's input.
func (t *Terminal) Send(input api.TerminalInput) error {
	var err error
	if input.Cols > 0 && input.Rows > 0 {
		err = t.Resize(proc.Size{Cols: input.Cols, Rows: input.Rows})
	}
	if err == nil && input.Text != "" {
		_, err = io.WriteString(t.Stdin, input.Text)
	}
	if err != nil {
		return fault.Conflict("that terminal has ended; open a new one")
	}
	return nil
}
