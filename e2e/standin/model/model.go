// Package model stands in for the language model behind the real Copilot,
// Claude, Codex, OpenCode and Gemini. It keeps no state: the script in the
// latest prompt and the tool calls made since then decide each response.
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// What every response is said to cost.
const inputTokens, outputTokens = 1200, 80

type object = map[string]any

// Request is one request that an agent made.
type Request struct {
	Agent  string
	Path   string
	Header http.Header
	Body   string
}

// Server is an http.Handler. Each agent's endpoints are below /<agent>.
type Server struct {
	// Dir is where a script's relative paths start.
	Dir string

	mu       sync.Mutex
	requests []Request
}

// Requests returns what the agents have sent so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// dialect is one maker's HTTP API.
type dialect interface {
	// history lists the conversation's prompts and tool calls.
	history(body gjson.Result) []entry
	begin()
	think(text string)
	// say adds to the reply's text.
	say(text string)
	call(tool toolCall)
	end()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	agent, path, _ := strings.Cut(r.URL.Path[1:], "/")
	s.mu.Lock()
	s.requests = append(s.requests, Request{agent, path, r.Header, string(data)})
	s.mu.Unlock()

	var api dialect
	switch out := (events{w}); {
	case path == "v1/chat/completions":
		api = &chat{events: out}
	case path == "v1/messages":
		api = &messages{events: out}
	case path == "v1/responses":
		api = &responses{events: out}
		w.Header().Set("X-Codex-Primary-Used-Percent", "42")
		w.Header().Set("X-Codex-Primary-Window-Minutes", "300")
	case strings.HasSuffix(path, ":streamGenerateContent"):
		api = &gemini{events: out}
	default:
		http.NotFound(w, r)
		return
	}
	body := gjson.ParseBytes(data)
	response := response{ctx: r.Context(), api: api, tools: toolbox{agent, s.Dir, string(data)}, history: api.history(body)}
	if text := sideAnswer(body); text != "" {
		response.actions = []action{says(text)}
	} else {
		response.plan()
	}
	response.write(w)
}

// sideAnswer answers the requests that agents make for themselves, which must not play the script.
func sideAnswer(body gjson.Result) string {
	switch format := body.Get("text.format"); {
	case format.Get("schema.properties.outcome").Exists():
		return `{"outcome":"allow"}`
	case format.Get("type").Str == "json_schema":
		return `{"title":"Scripted summary"}`
	case !body.Get("tools.0").Exists():
		return "Scripted summary"
	}
	return ""
}

// events writes server-sent events.
type events struct{ w http.ResponseWriter }

func (e events) send(data any) {
	fmt.Fprintf(e.w, "data: %s\n\n", encode(data))
	_ = http.NewResponseController(e.w).Flush()
}

// named sends an event whose name is repeated as its type.
func (e events) named(name string, data object) {
	data["type"] = name
	fmt.Fprintf(e.w, "event: %s\n", name)
	e.send(data)
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
