package world

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"reins/internal/api"
)

// Patience bounds every wait. It is long because a test on a busy machine must not fail.
const Patience = 90 * time.Second

// Server is a running Reins.
type Server struct {
	URL     string
	Process *os.Process
	exited  chan struct{}
	err     error
}

// Output is the file that collects what Reins prints.
func (w *World) Output() string { return filepath.Join(w.Root, "reins.out") }

// API returns a client on the owner's socket.
func (w *World) API() *api.Client {
	client := api.NewClient(w.Data)
	// Idle connections would outlive a restart, and count as Reins's open files.
	client.HTTP.Transport.(*http.Transport).DisableKeepAlives = true
	return client
}

// Launch starts Reins and waits until it listens.
func (w *World) Launch(cmd *exec.Cmd) (*Server, error) {
	output, err := os.OpenFile(w.Output(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	cmd.Stderr = output
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &Server{Process: cmd.Process, exited: make(chan struct{})}
	listening := make(chan string, 1)
	go func() {
		for lines := bufio.NewScanner(io.TeeReader(stdout, output)); lines.Scan(); {
			if url, ok := strings.CutPrefix(lines.Text(), "listening on "); ok {
				listening <- url
			}
		}
		s.err = cmd.Wait()
		_ = output.Close()
		close(s.exited)
	}()
	select {
	case s.URL = <-listening:
		return s, nil
	case <-s.exited:
	case <-time.After(Patience):
		_ = s.Stop(os.Kill)
	}
	printed, _ := os.ReadFile(w.Output())
	return nil, fmt.Errorf("reins did not start (%w):\n%s", s.err, printed)
}

// Stop sends a signal and returns how the process ended.
func (s *Server) Stop(signal os.Signal) error {
	_ = s.Process.Signal(signal)
	return s.Wait()
}

// Wait returns how the process ended. One that outlasts Patience is killed.
func (s *Server) Wait() error {
	defer time.AfterFunc(Patience, func() { _ = s.Process.Kill() }).Stop()
	<-s.exited
	return s.err
}
