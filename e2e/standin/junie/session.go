package main

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"
)

type session struct {
	id, dir string
	// effort is what the option shows; turnEffort is what turns really use.
	model, effort, turnEffort string
	mode, brave               string
	modelsListed              bool
	mcpServers                []gjson.Result
	turn                      *turn
	used                      int
	cost                      float64
	compactNext               bool
	// A child agent's updates go out under its own id, or not at all.
	wireID string
	hidden bool
}

func newSession(id, dir string) *session {
	s := &session{id: id, dir: realPath(dir), mode: "default", brave: savedBrave(), used: 14000}
	// Junie replaces a model that it does not offer, and does not say so.
	s.model = cmp.Or(findModel(flags.model), &catalogue[0]).value()
	s.effort = cmp.Or(flags.effort, "medium")
	s.turnEffort = s.effort
	if flags.brave {
		s.brave = "on"
	}
	return s
}

func realPath(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func (s *session) update(kind string, fields object) {
	s.show(s.updateLine(kind, fields))
}

func (s *session) updateLine(kind string, fields object) []byte {
	fields["sessionUpdate"] = kind
	return frame{Method: "session/update", Params: object{"sessionId": cmp.Or(s.wireID, s.id), "update": fields}}.line("Notification")
}

func (s *session) show(line []byte) {
	if flags.acp && !s.hidden {
		emit(line)
	}
}

func openSession(method string, r request) *rpcError {
	if !loggedIn() && !oldBuild() {
		return &rpcError{Code: -32000, Message: "Authentication is required before this operation can be performed."}
	}
	if cause := setting("RESUME_FAILS"); cause != "" && method != "session/new" {
		return &rpcError{Code: -32603, Message: cause}
	}
	servers := r.params.Get("mcpServers").Array()
	for _, server := range servers {
		if server.Get("type").Str == "http" && !server.Get("headers").IsArray() {
			return invalidParams("Field 'headers' is required")
		}
	}
	s, result, source := newSession(r.get("sessionId"), r.get("cwd")), object{}, "resume"
	s.mcpServers = servers
	if method == "session/new" {
		s.id, source = createSession(), "startup"
		result["sessionId"] = s.id
	}
	delay := duration("MODELS_DELAY", 0)
	if oldBuild() {
		delay = duration("MODELS_DELAY", 200*time.Millisecond)
	}
	s.modelsListed = delay == 0
	// An invented id or another folder seems to load; only a later call fails.
	if s.restorable() {
		sessions[s.id] = s
		if method == "session/load" {
			s.replay()
		}
	}
	s.runHooks("SessionStart", source, object{"source": source, "session_id": s.id, "project_path": s.dir})
	optionsDelay := duration("OPTIONS_DELAY", 0)
	if optionsDelay == 0 {
		result["configOptions"] = s.options()
	}
	r.reply(result)
	delayed(duration("COMMANDS_DELAY", 0), func() {
		s.update("available_commands_update", object{"availableCommands": availableCommands()})
	})
	delayed(optionsDelay, s.announceOptions)
	s.announceAccount()
	if delay > 0 {
		delayed(delay, func() {
			s.modelsListed = true
			s.announceOptions()
		})
	}
	return nil
}

// delayed runs a step under the lock on state, which its caller holds.
func delayed(delay time.Duration, step func()) {
	if delay == 0 {
		step()
		return
	}
	time.AfterFunc(delay, func() {
		state.Lock()
		defer state.Unlock()
		step()
	})
}
