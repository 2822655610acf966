package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/transcript"
)

// PermissionRequest is a session/request_permission on its way to the tab.
type PermissionRequest struct {
	agents.Request
	Params gjson.Result
	// Options maps each choice to the id of the option that gives it.
	Options map[agents.Choice]string
	// Trivial allows it at any level without a card, for an agent's own bookkeeping.
	Trivial bool
	// GoesOn is set if the agent is known to carry on after a refusal, which then explains no cancelled turn.
	GoesOn bool

	// onlyTitled is set for a command that Reins knows only by its title.
	onlyTitled bool
}

// AsPlan turns the request into a plan for the user to review.
func (r *PermissionRequest) AsPlan(markdown string) {
	r.Item = transcript.Item{ID: r.Item.ID, Parent: r.Item.Parent, Kind: transcript.Plan, Text: markdown}
	r.Permission = nil
}

func (s *Session) requested(id json.RawMessage, method string, params gjson.Result) bool {
	switch {
	case method == "session/request_permission":
		if request := s.permission(id, params); request.Trivial {
			request.Answer(agents.Answer{Choice: agents.Allow})
		} else {
			s.ask(request.Request)
		}
	case method == "elicitation/create" && params.Get("requestedSchema").IsObject():
		s.ask(s.question(id, params))
	default:
		return false
	}
	return true
}

func (s *Session) ask(request agents.Request) {
	s.locked(func() { s.asking++ })
	respond := request.Answer
	request.Answer = func(answer agents.Answer) {
		s.locked(func() { s.asking, s.heard = s.asking-1, time.Now() })
		respond(answer)
	}
	s.Emit(request)
}

func (s *Session) permission(id json.RawMessage, params gjson.Result) PermissionRequest {
	// The request may name only the call, whose command or diff came earlier.
	call := s.peekTool(params.Get("toolCall"), s.parentOf(params))
	request := PermissionRequest{Params: params, Options: map[agents.Choice]string{}, Request: agents.Request{
		Item: transcript.Item{
			ID: string(id), Kind: transcript.Approval, Parent: s.parentOf(params), Title: call.item.Title, Text: cmp.Or(call.item.Command, call.item.Title),
			Action: call.item.Action, Command: call.item.Command, Input: call.item.Input, Diffs: call.item.Diffs,
		},
		Permission: &agents.Permission{Action: call.item.Action, Command: call.item.Command, Dir: call.dir(), Paths: call.paths},
	}}
	// Ids and order differ even within one agent, so options are told apart by kind.
	for choice, kind := range map[agents.Choice]string{agents.Allow: "allow_once", agents.Always: "allow_always", agents.Deny: "reject_once"} {
		if option := params.Get(fmt.Sprintf("options.#(kind==%q)", kind)); option.Exists() {
			if request.Options[choice] = option.Get("optionId").Str; choice == agents.Always {
				request.Item.Always = s.describeAlways(option.Get("name").Str)
			}
		}
	}
	if call.item.Action == "switch_mode" {
		request.AsPlan(cmp.Or(call.input.Get("plan").Str, call.item.Title))
	}
	request.onlyTitled = call.item.Action == transcript.Execute && commandOf(call.input) == ""
	s.dialect.Permission(&request)
	// The protocol does not promise a way to allow once. No level may save a rule for the user.
	if _, once := request.Options[agents.Allow]; !once && request.Item.Always != "" {
		request.Options[agents.Allow], request.Permission, request.Trivial = request.Options[agents.Always], nil, false
		request.Item.Note = strings.TrimSpace(request.Item.Note + " It cannot be allowed just once: " + request.Item.Always)
	}
	request.Answer = func(answer agents.Answer) {
		if !request.GoesOn {
			s.noteAnswer(request.Item.Kind, answer.Choice)
		}
		outcome := Object{"outcome": "cancelled"}
		if option, offered := request.Options[answer.Choice]; offered {
			outcome = Object{"outcome": "selected", "optionId": option}
		}
		s.Conn.Respond(id, Object{"outcome": outcome})
	}
	return request
}

// describeAlways quotes the agent's name for the option where that says what it covers.
func (s *Session) describeAlways(name string) string {
	text := s.profile.About.Name + " saves a rule, and stops asking for requests like this one"
	if strings.EqualFold(name, "Always allow") {
		return text + "."
	}
	return fmt.Sprintf("%s: “%s”.", text, name)
}

func (s *Session) noteAnswer(kind transcript.Kind, choice agents.Choice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn != nil && choice == agents.Deny {
		s.turn.declined = true
	}
	// The agent now leaves Plan by itself, which is no widening.
	if kind == transcript.Plan && choice == agents.Allow && s.confirmed != nil {
		building := *s.confirmed
		building.Plan = false
		s.confirmed = &building
	}
}
