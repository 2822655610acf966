package servers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/proc"
	"reins/project/capability"
	"reins/project/secret"
)

const (
	// maxWait is enough for npx to download a server, and ends a test before the user gives up.
	maxWait = 2 * time.Minute
	// handshake is the last protocol version that begins with initialize. By default the SDK sends server/discover
	// first, which these versions forbid: a server of theirs may exit, or never answer.
	handshake = "2025-11-25"
	// exitGrace lets a server leave by itself once its input is closed.
	exitGrace = time.Second
	// maxTools ends a list whose pages never do.
	maxTools = 2000
	// minHidden is the shortest value that is masked in a server's output; shorter ones match ordinary words.
	minHidden = 4
)

// Test starts a server as Junie would and lists its tools. The caller has checked that the folder is trusted.
func Test(ctx context.Context, setup *config.Setup, supervisor *proc.Supervisor, ref api.ServerRef) (api.ServerTest, error) {
	result := api.ServerTest{Tools: []api.ServerTool{}}
	err := Use(ctx, setup, supervisor, ref, func(ctx context.Context, session *mcp.ClientSession) error {
		hello := session.InitializeResult()
		if result.Server = ref.Name; hello.ServerInfo != nil {
			result.Server = strings.TrimSpace(hello.ServerInfo.Name + " " + hello.ServerInfo.Version)
		}
		if hello.Capabilities == nil || hello.Capabilities.Tools == nil {
			return nil
		}
		for tool, err := range session.Tools(ctx, nil) {
			if err != nil || len(result.Tools) == maxTools {
				return err
			}
			result.Tools = append(result.Tools, api.ServerTool{Name: tool.Name, Description: tool.Description})
		}
		return nil
	})
	return result, err
}

// Use connects to a server, runs use, and ends the server's whole process tree.
func Use(ctx context.Context, setup *config.Setup, supervisor *proc.Supervisor, ref api.ServerRef, use func(context.Context, *mcp.ClientSession) error) error {
	server, err := find(setup, ref)
	switch {
	case err != nil:
		return err
	case server.Err != nil:
		return server.Err
	case !enabled(server):
		// Trust covers only what Junie would start.
		return fault.Conflict("%q is off; enable it to test it", server.Name)
	}
	wait := min(time.Duration(cmp.Or(timeout(server), defaultTimeout))*time.Millisecond, maxWait)
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	talk := func(transport mcp.Transport) error {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "reins", Version: "1"}, nil).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: handshake})
		if err != nil {
			return err
		}
		defer session.Close()
		return use(ctx, session)
	}
	if server.Command != "" {
		err = useLocal(ctx, setup, supervisor, server, talk)
	} else {
		err = useRemote(ctx, server, talk)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fault.Unavailable("%s did not answer within %s: %s", server.Name, wait, hide(err.Error(), server))
	}
	return fault.Unavailable("%s failed: %s", server.Name, hide(err.Error(), server))
}

func useLocal(ctx context.Context, setup *config.Setup, supervisor *proc.Supervisor, server config.Server, talk func(mcp.Transport) error) error {
	command := proc.Command{Path: server.Command, Args: server.Args, Dir: setup.Dir, Env: setup.Env}
	if filepath.Base(command.Path) != command.Path && !filepath.IsAbs(command.Path) {
		command.Path = filepath.Join(setup.Dir, command.Path)
	}
	for name, value := range server.Env {
		command.Env = command.Env.With(name + "=" + value)
	}
	process, err := supervisor.Start(command)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	err = talk(&mcp.IOTransport{Reader: io.NopCloser(process.Stdout), Writer: process.Stdin})
	process.Stop(exitGrace)
	if _, notJSON := errors.AsType[*json.SyntaxError](err); notJSON {
		err = fmt.Errorf("it prints other text than MCP on stdout, and must log to stderr instead (%w)", err)
	} else if err != nil && ctx.Err() == nil && (errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE)) {
		err = fmt.Errorf("it ended without an answer; check its command and arguments (%w)", err)
	}
	if tail := strings.TrimSpace(process.StderrTail()); err != nil && tail != "" {
		return errors.Join(err, errors.New(tail))
	}
	return err
}

func useRemote(ctx context.Context, server config.Server, talk func(mcp.Transport) error) error {
	address, err := url.Parse(server.URL)
	if err != nil {
		return err
	}
	transport := &withHeaders{origin: address, headers: server.Headers}
	client := &http.Client{Transport: transport}
	err = talk(&mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true})
	// Junie's files do not say which of the two HTTP transports a server speaks.
	if err != nil && ctx.Err() == nil && !transport.unauthorized.Load() && talk(&mcp.SSEClientTransport{Endpoint: server.URL, HTTPClient: client}) == nil {
		return nil
	}
	if err != nil && transport.unauthorized.Load() {
		return errors.New("it wants authorization. Check its headers, or if it uses OAuth: " + capability.Note(capability.OAuth))
	}
	return err
}

// withHeaders adds a server's headers to requests for that server, and to none that it redirects elsewhere.
type withHeaders struct {
	origin       *url.URL
	headers      map[string]string
	unauthorized atomic.Bool
}

func (w *withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == w.origin.Scheme && request.URL.Host == w.origin.Host {
		request = request.Clone(request.Context())
		for name, value := range w.headers {
			request.Header.Set(name, value)
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		w.unauthorized.Store(true)
	}
	return response, err
}

// hide masks a server's own values in what it printed.
func hide(text string, server config.Server) string {
	text = secret.Text(text)
	for _, value := range slices.Concat(Secrets(server.Definition), slices.Collect(maps.Values(server.Env)), slices.Collect(maps.Values(server.Headers))) {
		if len(value) >= minHidden && secret.Value(value) != value {
			text = strings.ReplaceAll(text, value, secret.Mask)
		}
	}
	return text
}
