package acp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"reins/agents"
)

// attach starts, continues or forks the session that the launch names.
func (s *Session) attach(ctx context.Context) error {
	id := s.Launch.SessionID
	switch {
	case id == "":
		return s.enter(ctx, "session/new", "")
	case s.Launch.ForkAt != "":
		return s.forkAtCursor(ctx, id)
	case s.Launch.Fork:
		return s.fork(ctx, id)
	case s.Can("sessionCapabilities.resume") && !s.replay: // it does not play the conversation back
		return s.whyNotContinued(ctx, s.enter(ctx, "session/resume", id))
	case s.Can("loadSession"):
		return s.whyNotContinued(ctx, s.enter(ctx, "session/load", id))
	}
	return agents.ErrSessionGone
}

func (s *Session) fork(ctx context.Context, id string) error {
	if !s.Can("sessionCapabilities.fork") {
		return fmt.Errorf("%s cannot fork a session", s.profile.About.Name)
	}
	// By the protocol the copy is ready, but Junie's must be loaded first.
	if err := s.enter(ctx, "session/fork", id); err != nil || !s.Can("loadSession") {
		return err
	}
	return s.enter(ctx, "session/load", s.ID())
}

// forkAtCursor takes any refusal for a lost session: the session as it stands holds turns that the user has rewound.
func (s *Session) forkAtCursor(ctx context.Context, id string) error {
	if !s.Can("sessionCapabilities.fork") {
		return agents.ErrSessionGone
	}
	err := s.fork(ctx, id)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code != authRequired {
		return fmt.Errorf("%w: %s", agents.ErrSessionGone, refusal.Error())
	}
	return err
}

func (s *Session) enter(ctx context.Context, method, id string) error {
	makesNew := method == "session/new" || method == "session/fork"
	if !makesNew {
		s.locked(func() { s.id = id })
	}
	params := sessionParams(s.Launch, id)
	if method == "session/fork" && s.Launch.ForkAt != "" {
		params["cursorId"] = s.Launch.ForkAt
	}
	_, err := s.Conn.Send(method, params, func(result gjson.Result) {
		if makesNew {
			s.locked(func() { s.id = result.Get("sessionId").Str })
		}
		s.takeOptions(result)
	}).Wait(ctx)
	if err == nil && s.ID() == "" {
		return fmt.Errorf("%s gave its new session no id", s.profile.About.Name)
	}
	return err
}

// whyNotContinued tells a session that is lost from a refusal that may pass. Only the first may cost the tab its context.
func (s *Session) whyNotContinued(ctx context.Context, err error) error {
	refusal, ok := errors.AsType[*Error](err)
	switch {
	case !ok || refusal.Code == authRequired || s.replay:
		return err
	case s.saysGone(refusal) || s.isUnlisted(ctx):
		return fmt.Errorf("%w: %s", agents.ErrSessionGone, refusal.Error())
	}
	// Compacting is the way out of a refusal that does not pass.
	return notContinuedError{fmt.Sprintf("%s could not continue its session: %s\n"+
		"Retry, or send /compact to go on in a new session from the transcript.", s.profile.About.Name, refusal.Error())}
}

type notContinuedError struct{ text string }

func (e notContinuedError) Error() string { return e.text }
func (notContinuedError) Unwrap() error   { return agents.ErrCannotCompact }

func (s *Session) saysGone(refusal *Error) bool {
	if refusal.Code == ResourceNotFound { // Junie also has it for a model, and then gives a reason.
		reason := refusal.Data.Get("reason").Str
		return reason == "" || strings.Contains(reason, "session")
	}
	words := append([]string{s.Launch.SessionID + " not found"}, s.profile.SaysGone...)
	return slices.ContainsFunc(words, func(words string) bool { return strings.Contains(refusal.Error(), words) })
}

// isUnlisted reports whether the agent gives a whole list of the folder's sessions, and this one is not on it.
func (s *Session) isUnlisted(ctx context.Context) bool {
	if !s.Can("sessionCapabilities.list") {
		return false
	}
	entries, whole, err := s.Conn.list(ctx, Object{"cwd": s.Launch.Dir})
	return err == nil && whole && !slices.ContainsFunc(entries, func(entry gjson.Result) bool { return entry.Get("sessionId").Str == s.Launch.SessionID })
}

// NewSession opens a session on a connection that has no tab, to see what the agent makes of that.
func (c *Conn) NewSession(ctx context.Context, dir string) (gjson.Result, error) {
	return c.Call(ctx, "session/new", sessionParams(agents.Launch{Dir: dir}, ""))
}

func sessionParams(launch agents.Launch, id string) Object {
	servers := []Object{}
	for _, server := range launch.MCP {
		env := []Object{}
		for _, name := range slices.Sorted(maps.Keys(server.Env)) {
			env = append(env, Object{"name": name, "value": server.Env[name]})
		}
		servers = append(servers, Object{"name": server.Name, "command": server.Command, "args": append([]string{}, server.Args...), "env": env})
	}
	params := Object{"cwd": launch.Dir, "mcpServers": servers}
	if id != "" {
		params["sessionId"] = id
	}
	return params
}
