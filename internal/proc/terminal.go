package proc

import "fmt"

// Size is a terminal's size in characters.
type Size struct {
	Cols uint16
	Rows uint16
}

// Terminal is a process on a pseudo-terminal. Stdin takes its keys, and Stdout is all that it draws.
type Terminal struct {
	*Process
	// Resize tells the program of a new size.
	Resize func(Size) error
}

// StartTerminal is Start on a new pseudo-terminal.
func (s *Supervisor) StartTerminal(c Command, size Size) (*Terminal, error) {
	cmd, err := c.resolve()
	if err != nil {
		return nil, err
	}
	cmd.Env = Env(cmd.Env).With("TERM=xterm-256color", "COLORTERM=truecolor")
	terminal, err := startOnTerminal(cmd, s.dir, size)
	if err != nil {
		return nil, fmt.Errorf("starting %s in a terminal: %w", c.Path, err)
	}
	terminal.Stdout = s.Secrets.TerminalReader(terminal.Stdout)
	s.watch(terminal.Process)
	return terminal, nil
}
