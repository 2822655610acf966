package proc

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"reins/internal/secret"
)

const (
	// outputLinger ends the output of a finished tree when a process that got away still holds the pipe.
	outputLinger = 250 * time.Millisecond
	// tailLines and maxLineBytes bound what is kept of stderr: enough for a stack trace's cause.
	tailLines    = 20
	maxLineBytes = 4096
)

// output is the reading end of a process's pipe or terminal. It closes itself at the end.
type output struct {
	file     *os.File
	finished atomic.Bool
}

func (o *output) Read(b []byte) (int, error) {
	if o.finished.Load() {
		_ = o.file.SetReadDeadline(time.Now().Add(outputLinger))
	}
	n, err := o.file.Read(b)
	if err != nil { // A terminal ends with EIO, and a held pipe with the deadline.
		_ = o.file.Close()
		return n, io.EOF
	}
	return n, nil
}

func (o *output) finish() {
	o.finished.Store(true)
	_ = o.file.SetReadDeadline(time.Now().Add(outputLinger))
}

type stderrTail struct {
	source  *output
	drained chan struct{}

	mu    sync.Mutex
	lines []string
}

func collectStderr(source *output, secrets *secret.Masker, onLine func(string)) *stderrTail {
	t := &stderrTail{source: source, drained: make(chan struct{})}
	go func() {
		defer close(t.drained)
		EachLine(secrets.Reader(source), func(line string) {
			t.add(line)
			if onLine != nil {
				onLine(line)
			}
		})
	}()
	return t
}

// EachLine reads r to its end and calls onLine for each line that is not blank. Very long lines are cut short.
func EachLine(r io.Reader, onLine func(string)) {
	reader := bufio.NewReaderSize(r, maxLineBytes)
	for skipping := false; ; {
		chunk, err := reader.ReadSlice('\n')
		if line := strings.TrimRight(string(chunk), " \r\n"); line != "" && !skipping {
			onLine(line)
		}
		skipping = errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !skipping {
			return
		}
	}
}

func (t *stderrTail) add(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines = appendLine(t.lines, line)
}

func appendLine(tail []string, line string) []string {
	return append(tail[max(0, len(tail)-tailLines+1):], line)
}

func (t *stderrTail) finish() {
	t.source.finish()
	select {
	case <-t.drained:
	case <-time.After(termGrace): // A process that got away keeps writing.
		_ = t.source.file.Close()
	}
}

func (t *stderrTail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(t.lines, "\n")
}
