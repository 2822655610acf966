package main

import (
	"bufio"
	"encoding/json"
	"os"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
)

var (
	// client holds the capabilities sent in initialize.
	client   gjson.Result
	sessions = map[string]*session{}
	// state guards sessions and each one's options and running turn.
	state sync.Mutex
)

// serveACP answers until stdin closes.
func serveACP() {
	input := bufio.NewReader(os.Stdin)
	for {
		line, err := input.ReadBytes('\n')
		if err != nil {
			break
		}
		if !json.Valid(line) {
			record(object{"junk": string(line)})
			continue
		}
		dispatch(gjson.ParseBytes(line))
	}
	state.Lock()
	for _, s := range sessions {
		s.runHooks("SessionEnd", "other", object{"reason": "other"})
	}
}

func dispatch(message gjson.Result) {
	id, method := message.Get("id").Raw, message.Get("method").Str
	// Recorded under the lock, so that a test which sees a frame knows that no turn can overtake it.
	state.Lock()
	defer state.Unlock()
	record(object{"frame": json.RawMessage(message.Raw)})
	if method == "" {
		if reply, ok := awaited.LoadAndDelete(id); ok {
			reply.(chan gjson.Result) <- message.Get("result")
		}
		return
	}
	if err := handle(method, request{json.RawMessage(id), message.Get("params")}); err != nil && id != "" {
		request{id: json.RawMessage(id)}.refuse(err)
	}
}

func handle(method string, r request) *rpcError {
	switch method {
	case "initialize":
		initialize(r)
	case "authenticate":
		go authenticate(r)
	case "logout":
		setLoggedIn(false)
		r.reply(object{})
	case "session/new", "session/load", "session/resume":
		return openSession(method, r)
	case "session/list":
		r.reply(object{"sessions": listSessions(r.get("cwd"))})
	case "session/fork":
		if _, ok := indexed()[r.get("sessionId")]; !ok {
			return notFound(r)
		}
		r.reply(object{"sessionId": forkSession(r.get("sessionId"))})
	case "session/prompt", "session/cancel", "session/close", "session/set_config_option":
		return handleInSession(method, r)
	case "_session/steering":
		if !oldBuild() {
			return steer(r)
		}
		fallthrough
	default:
		return &rpcError{Code: -32601, Message: "Method not supported: " + method}
	}
	return nil
}

func handleInSession(method string, r request) *rpcError {
	s := sessions[r.get("sessionId")]
	if s == nil {
		return notFound(r)
	}
	switch method {
	case "session/prompt":
		return s.prompt(r)
	case "session/set_config_option":
		return s.setOption(r)
	case "session/close":
		delete(sessions, s.id)
		r.reply(object{})
	}
	if s.turn != nil && !s.turn.ignoresCancel.Load() {
		s.turn.cancel()
	}
	return nil
}

func notFound(r request) *rpcError { return invalidParams("Session %s not found", r.get("sessionId")) }

func initialize(r request) {
	client = r.params.Get("clientCapabilities")
	features := object{"additionalDirectories": object{}, "fork": object{}, "list": object{}, "resume": object{}}
	methods := []object{{"id": "jetbrains-account", "name": "Junie Account", "type": "agent"}}
	result := object{
		"protocolVersion": 1,
		"agentInfo":       object{"name": "@jetbrains/junie", "title": "Junie", "version": version()},
		"agentCapabilities": object{
			"loadSession":         true,
			"auth":                object{"logout": object{}},
			"promptCapabilities":  object{"audio": false, "image": true, "embeddedContext": true},
			"mcpCapabilities":     object{"http": true, "sse": true},
			"sessionCapabilities": features,
		},
	}
	if oldBuild() {
		methods = append(methods, object{"id": "junie-cli", "name": "Junie CLI (interactive)", "type": "terminal"})
	} else {
		features["delete"], features["close"] = object{}, object{}
		meta := air(object{"capabilities": []string{"nativeSubagentSessions", "agentFileChangeReport", "planFile"}})
		meta["steering"] = object{"supported": true}
		result["_meta"] = meta
	}
	if on("NO_FORK") {
		delete(features, "fork")
	}
	result["authMethods"] = methods
	r.reply(result)
}

// air wraps fields in JetBrains' extension envelope.
func air(fields object) object {
	fields["version"] = 1
	return object{"jetbrains": object{"air": fields}}
}

// optedIn reports whether the client asked for one of JetBrains' extensions.
func optedIn(name string) bool {
	extension := client.Get("_meta.jetbrains.air")
	return !oldBuild() && extension.Get("version").Type == gjson.Number &&
		slices.ContainsFunc(extension.Get("capabilities").Array(), func(c gjson.Result) bool { return c.Str == name })
}
