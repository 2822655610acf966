// Package acp speaks version 1 of the Agent Client Protocol. An agent is a Profile,
// and a Dialect where it departs from the plain protocol.
package acp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"reins/internal/proc"
	"reins/internal/transcript"
)

const (
	// MaxLineBytes is the largest frame. Claude repeats whole files in its frames, and Junie whole outputs.
	MaxLineBytes = 32 << 20
	// exitGrace is how long an agent has to exit once its stdin is closed. Codex, the slowest, takes 2 s.
	exitGrace = 2500 * time.Millisecond
	// maxBacklog is how many frames may wait for an agent that does not read, before Reins stops reading it in turn.
	maxBacklog = 256
)

// The protocol's error codes.
const (
	InvalidParams    = -32602
	ResourceNotFound = -32002
	methodNotFound   = -32601
	authRequired     = -32000
)

// Object is a JSON object to send.
type Object = map[string]any

// Error is an agent's answer that a request failed.
type Error struct {
	Code    int64
	Message string
	Data    gjson.Result
}

func (e *Error) Error() string {
	for _, detail := range []gjson.Result{e.Data, e.Data.Get("details"), e.Data.Get("message")} {
		if detail.Type == gjson.String && detail.Str != e.Message {
			return e.Message + ": " + detail.Str
		}
	}
	return e.Message
}

// Handlers receive what an agent sends unasked, in order, on one goroutine. While one
// runs nothing more is read, which holds a flooding agent back. Each is optional.
type Handlers struct {
	Notification func(method string, params gjson.Result)
	// Request reports whether it will answer, with Respond.
	Request func(id json.RawMessage, method string, params gjson.Result) bool
	// Stray gets the lines of stdout that are not frames.
	Stray  func(line string)
	Stderr func(line string)
	// Ended is called once the process is gone.
	Ended func()
}

// Conn is JSON-RPC over a process's stdin and stdout.
type Conn struct {
	Process *proc.Process

	name     string
	handlers Handlers
	ended    chan struct{}
	endCause error // set before ended closes

	mu        sync.Mutex
	lastID    int64
	pending   map[int64]*Pending
	lastWrite chan struct{}
	backlog   int
	lastStray string
}

// Pending is a request that has been sent.
type Pending struct {
	conn     *Conn
	onResult func(gjson.Result)
	answered chan struct{}
	result   gjson.Result
	err      error
}

func newConn(name string, process *proc.Process, handlers Handlers) *Conn {
	c := &Conn{Process: process, name: name, handlers: handlers, ended: make(chan struct{}), pending: map[int64]*Pending{}, lastWrite: make(chan struct{})}
	close(c.lastWrite)
	return c
}

// Call sends a request and waits for its answer.
func (c *Conn) Call(ctx context.Context, method string, params any) (gjson.Result, error) {
	return c.Send(method, params, nil).Wait(ctx)
}

// Send sends a request. If it succeeds, onResult runs in order with the handlers.
func (c *Conn) Send(method string, params any, onResult func(gjson.Result)) *Pending {
	pending := &Pending{conn: c, onResult: onResult, answered: make(chan struct{})}
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.pending[id] = pending
	c.mu.Unlock()
	c.write(Object{"id": id, "method": method, "params": params})
	return pending
}

// Wait returns the answer. A refusal is an *Error.
func (p *Pending) Wait(ctx context.Context) (gjson.Result, error) {
	select {
	case <-p.answered:
	case <-p.conn.ended:
	case <-ctx.Done():
		return gjson.Result{}, context.Cause(ctx)
	}
	select {
	case <-p.answered:
		return p.result, p.err
	default:
		return gjson.Result{}, p.conn.endCause
	}
}

// Notify sends a notification.
func (c *Conn) Notify(method string, params any) { c.write(Object{"method": method, "params": params}) }

// Respond answers one of the agent's requests.
func (c *Conn) Respond(id json.RawMessage, result any) { c.write(Object{"id": id, "result": result}) }

// write keeps frames in order and never waits, since an agent may stop reading.
func (c *Conn) write(frame Object) {
	frame["jsonrpc"] = "2.0"
	c.mu.Lock()
	before, done := c.lastWrite, make(chan struct{})
	c.lastWrite = done
	c.backlog++
	c.mu.Unlock()
	go func() {
		defer close(done)
		<-before
		_ = json.NewEncoder(c.Process.Stdin).Encode(frame) // the reader reports a process that has gone
		c.mu.Lock()
		defer c.mu.Unlock()
		c.backlog--
	}()
}

// awaitBacklog holds back an agent that asks faster than it reads. Ending the process ends the wait.
func (c *Conn) awaitBacklog() {
	c.mu.Lock()
	full, written := c.backlog > maxBacklog, c.lastWrite
	c.mu.Unlock()
	if full {
		<-written
	}
}

// Close ends the process and all that it started.
func (c *Conn) Close() {
	c.Process.Stop(exitGrace)
	<-c.ended
}

// Ended is closed once the process is gone.
func (c *Conn) Ended() <-chan struct{} { return c.ended }

func (c *Conn) read() {
	lines := bufio.NewScanner(c.Process.Stdout)
	lines.Buffer(make([]byte, 0, 32<<10), MaxLineBytes)
	for lines.Scan() {
		if line := lines.Bytes(); json.Valid(line) {
			c.dispatch(gjson.ParseBytes(line))
		} else if len(line) > 0 {
			c.stray(string(line))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		c.Process.Stop(0)
		c.endCause = fmt.Errorf("%s sent a line of over %d MiB, so it was ended", c.name, MaxLineBytes>>20)
	} else {
		c.Process.Stop(exitGrace)
		c.endCause = fmt.Errorf("%s ended unexpectedly (%s)%s", c.name, describeExit(c.Process), c.lastWords())
	}
	if c.handlers.Ended != nil {
		c.handlers.Ended()
	}
	close(c.ended)
}

func (c *Conn) dispatch(frame gjson.Result) {
	var id, params gjson.Result
	var method string
	frame.ForEach(func(key, value gjson.Result) bool { // in one pass, since frames come by the thousand
		switch key.Str {
		case "id":
			id = value
		case "method":
			method = value.Str
		case "params":
			params = value
		}
		return true
	})
	switch {
	case method == "" && id.Exists():
		c.settle(id.Int(), frame)
	case method == "":
		c.stray(frame.Raw)
	case !id.Exists():
		if c.handlers.Notification != nil {
			c.handlers.Notification(method, params)
		}
	default:
		if c.handlers.Request == nil || !c.handlers.Request(json.RawMessage(id.Raw), method, params) {
			c.write(Object{"id": json.RawMessage(id.Raw), "error": Object{"code": methodNotFound, "message": "Method not found"}})
		}
		c.awaitBacklog()
	}
}

func (c *Conn) settle(id int64, frame gjson.Result) {
	c.mu.Lock()
	pending := c.pending[id]
	delete(c.pending, id)
	c.mu.Unlock()
	if pending == nil {
		return
	}
	if failure := frame.Get("error"); failure.IsObject() {
		pending.err = &Error{Code: failure.Get("code").Int(), Message: failure.Get("message").String(), Data: failure.Get("data")}
	} else if pending.result = frame.Get("result"); pending.onResult != nil {
		pending.onResult(pending.result)
	}
	close(pending.answered)
}

func (c *Conn) stray(line string) {
	const shownBytes = 300
	c.mu.Lock()
	c.lastStray = transcript.Head(proc.Plain(line), shownBytes)
	c.mu.Unlock()
	if c.handlers.Stray != nil {
		c.handlers.Stray(line)
	}
}

// lastWords returns what the agent last printed outside the protocol, to follow an error's text.
func (c *Conn) lastWords() (words string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lastStray != "" {
		words += "\nIt printed this, which is not ACP: " + c.lastStray
	}
	if tail := c.Process.StderrTail(); tail != "" {
		words += "\nIts last lines on stderr:\n" + tail
	}
	return words
}

func describeExit(process *proc.Process) string {
	code, signal := process.Exit()
	if signal != "" {
		return "signal " + signal
	}
	return fmt.Sprintf("exit code %d", code)
}
