package proc

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Run runs a command to its end, and returns the last lines of stdout and stderr together.
// onLine, if set, gets each of those lines as it comes. A failure's text ends with them.
func (s *Supervisor) Run(ctx context.Context, c Command, onLine func(string)) (string, error) {
	var mu sync.Mutex
	var last []string
	c.OnStderr = func(line string) {
		mu.Lock()
		defer mu.Unlock()
		if line = Plain(line); line == "" {
			return
		}
		last = appendLine(last, line)
		if onLine != nil {
			onLine(line)
		}
	}
	p, err := s.Start(c)
	if err != nil {
		return "", err
	}
	if c.Stdin != nil {
		c.Stdin(p.Stdin)
	} else {
		_ = p.Stdin.Close()
	}
	defer context.AfterFunc(ctx, func() { p.Stop(0) })()
	EachLine(p.Stdout, c.OnStderr)
	code, signal := p.Exit()
	mu.Lock()
	defer mu.Unlock()
	output, name := strings.Join(last, "\n"), filepath.Base(c.Path)
	switch {
	case code == 0:
		return output, nil
	case ctx.Err() != nil:
		return output, fmt.Errorf("%s was stopped: %w", name, context.Cause(ctx))
	case signal != "":
		return output, fmt.Errorf("%s was %s:\n%s", name, signal, output)
	}
	return output, fmt.Errorf("%s exited with code %d:\n%s", name, code, output)
}

// Plain returns a line of output as a terminal would leave it: no colours, and only a progress bar's last state.
func Plain(line string) string {
	line = line[strings.LastIndexByte(line, '\r')+1:]
	return strings.TrimSpace(escapes().ReplaceAllString(line, ""))
}

// escapes matches a terminal's CSI and OSC sequences.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)`)
})
