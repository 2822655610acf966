package phone

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"reins/internal/proc"
)

const (
	// statusWait bounds a question to a Tailscale that has hung.
	statusWait = 3 * time.Second
	// issueWait covers a first certificate, for which Tailscale must prove the name to its issuer.
	issueWait = 90 * time.Second
	// askAgainAfter keeps callers from starting a process with each connection.
	askAgainAfter = time.Minute
)

// tailscale asks the user's own `tailscale` program, which knows how to find its
// daemon on every system. Nothing runs until a phone is paired for, or calls on, the tailnet.
type tailscale struct {
	statusMu sync.Mutex
	name     string
	statusAt time.Time

	certMu  sync.Mutex
	cert    *tls.Certificate
	certErr error
	certAt  time.Time
}

// hostname returns the workstation's name on the tailnet, or "" if it has none.
// The answer is at most maxAge old.
func (t *tailscale) hostname(ctx context.Context, maxAge time.Duration) string {
	t.statusMu.Lock()
	defer t.statusMu.Unlock()
	if time.Since(t.statusAt) < maxAge {
		return t.name
	}
	var status struct {
		BackendState   string
		Self           struct{ DNSName string }
		CurrentTailnet struct{ MagicDNSEnabled bool }
	}
	out, err := runTailscale(ctx, statusWait, "status", "--json", "--peers=false")
	t.name, t.statusAt = "", time.Now()
	if err == nil && json.Unmarshal(out, &status) == nil && status.BackendState == "Running" && status.CurrentTailnet.MagicDNSEnabled {
		t.name = strings.ToLower(strings.TrimSuffix(status.Self.DNSName, "."))
	}
	return t.name
}

// certificate returns the tailnet's certificate for name. Tailscale keeps and renews
// it; a refusal is remembered for maxAge.
func (t *tailscale) certificate(ctx context.Context, name string, maxAge time.Duration) (*tls.Certificate, error) {
	t.certMu.Lock()
	defer t.certMu.Unlock()
	usable := t.cert != nil && t.cert.Leaf.VerifyHostname(name) == nil && time.Now().Before(t.cert.Leaf.NotAfter)
	if usable {
		maxAge = 24 * time.Hour // often enough to pick up a renewal, which comes weeks early
	}
	if time.Since(t.certAt) >= maxAge {
		var cert *tls.Certificate
		if cert, t.certErr = fetchCertificate(ctx, name); t.certErr == nil {
			t.cert, usable = cert, true
		}
		t.certAt = time.Now()
	}
	if usable {
		return t.cert, nil
	}
	return nil, cmp.Or(t.certErr, errors.New("the one it gave is for another name or has expired"))
}

func fetchCertificate(ctx context.Context, name string) (*tls.Certificate, error) {
	out, err := runTailscale(ctx, issueWait, "cert", "--cert-file=-", "--key-file=-", name)
	if err != nil {
		return nil, err
	}
	cert, err := tls.X509KeyPair(out, out)
	return &cert, err
}

func runTailscale(ctx context.Context, wait time.Duration, args ...string) ([]byte, error) {
	// The answer is kept for others, so one caller hanging up must not spoil it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait)
	defer cancel()
	for _, program := range []string{"tailscale", "/Applications/Tailscale.app/Contents/MacOS/Tailscale", "/opt/homebrew/bin/tailscale"} {
		path, err := exec.LookPath(program)
		if err != nil {
			continue
		}
		cmd := exec.CommandContext(ctx, path, args...)
		proc.Detach(cmd)
		cmd.WaitDelay = time.Second // one that has hung may ignore the signal too
		out, err := cmd.Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			reason, _, _ := bytes.Cut(bytes.TrimSpace(failed.Stderr), []byte("\n"))
			return nil, fmt.Errorf("%s (%w)", reason, err)
		}
		return out, err
	}
	return nil, exec.ErrNotFound
}
