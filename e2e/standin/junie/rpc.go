package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    object `json:"data,omitempty"`
}

func invalidParams(format string, args ...any) *rpcError {
	return &rpcError{Code: -32602, Message: fmt.Sprintf(format, args...)}
}

func (e *rpcError) because(reason string) *rpcError {
	e.Data = object{"reason": reason}
	return e
}

// frame has Junie's key order: its own type first and jsonrpc last.
type frame struct {
	Type    string          `json:"type"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  object          `json:"params,omitzero"`
	Result  object          `json:"result,omitzero"`
	Error   *rpcError       `json:"error,omitempty"`
	JSONRPC string          `json:"jsonrpc"`
}

var (
	stdoutMu sync.Mutex
	lastID   atomic.Int64
	awaited  sync.Map // request id, as JSON, to the channel for its reply
)

// emit writes at once and unbuffered, so latency figures are the client's alone.
func emit(data []byte) {
	stdoutMu.Lock()
	defer stdoutMu.Unlock()
	_, _ = os.Stdout.Write(data)
}

func (f frame) line(kind string) []byte {
	f.Type, f.JSONRPC = "com.agentclientprotocol.rpc.JsonRpc"+kind, "2.0"
	return jsonLine(f)
}

func send(kind string, f frame) { emit(f.line(kind)) }

func notify(method string, params object) {
	send("Notification", frame{Method: method, Params: params})
}

// call asks the client, and returns an empty result if ctx ends first.
func call(ctx context.Context, method string, params object) gjson.Result {
	id := fmt.Sprint(lastID.Add(1))
	if on("STRING_IDS") {
		id = `"request-` + id + `"`
	}
	reply := make(chan gjson.Result, 1)
	awaited.Store(id, reply)
	send("Request", frame{ID: json.RawMessage(id), Method: method, Params: params})
	select {
	case result := <-reply:
		return result
	case <-ctx.Done():
		return gjson.Result{}
	}
}

// request is a call from the client.
type request struct {
	id     json.RawMessage
	params gjson.Result
}

func (r request) get(path string) string { return r.params.Get(path).String() }
func (r request) reply(result object)    { send("Response", frame{ID: r.id, Result: result}) }
func (r request) refuse(err *rpcError)   { send("Response", frame{ID: r.id, Error: err}) }
