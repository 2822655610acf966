package main

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func promptParts(r request) (text string, images []string) {
	var texts []string
	for _, block := range r.params.Get("prompt").Array() {
		switch block.Get("type").Str {
		case "text":
			texts = append(texts, block.Get("text").Str)
		case "image":
			data, _ := base64.StdEncoding.DecodeString(block.Get("data").Str)
			images = append(images, fmt.Sprintf("%s %d", block.Get("mimeType").Str, len(data)))
		}
	}
	return strings.Join(texts, "\n\n"), images
}

func (s *session) prompt(r request) *rpcError {
	if s.turn != nil {
		return invalidParams("A prompt is already active for this session")
	}
	text, _ := promptParts(r)
	if answer := s.command(text); answer != "" {
		s.chunk(newID(), "", answer)
		r.reply(object{"stopReason": "end_turn"})
		return nil
	}
	if err := refusePrompt(); err != nil {
		return err
	}
	s.start(r, &r)
	return nil
}

func availableCommands() []object {
	names := []string{"stats", "plan", "review", "compress", "mcp"}
	if oldBuild() {
		names = []string{"usage", "plan", "review"}
	}
	var commands []object
	for _, name := range names {
		commands = append(commands, object{"name": name, "description": "The stand-in's /" + name})
	}
	return commands
}

// command answers the slash commands that need no model, and others with "".
func (s *session) command(text string) string {
	switch old := oldBuild(); {
	case text == "/stats" && !old, text == "/usage" && old:
		return fmt.Sprintf("Session cost: $%.4f\nLicense: JetBrains AI Pro\nBalance left: 64.75 credits", s.cost)
	case text == "/compress" && !old:
		s.compactNext = true
		return "Context will be compressed before the next task"
	case text == "/mcp" && !old:
		if names := slices.Sorted(maps.Keys(s.servers())); len(names) > 0 {
			return "MCP servers:\n- " + strings.Join(names, "\n- ")
		}
		return "No MCP servers are configured."
	}
	return ""
}

func (s *session) start(r request, owner *request) {
	text, images := promptParts(r)
	t := s.newTurn(text)
	t.owner, t.images, s.turn = owner, images, t
	go func() {
		t.begin()
		t.failWithoutSubscription()
		for finished := false; !finished; finished = t.finish() {
			t.play()
		}
	}()
}

// finish ends the turn, unless steering slipped in after its last step.
func (t *turn) finish() bool {
	state.Lock()
	defer state.Unlock()
	stopped := t.ctx.Err() != nil || t.failure != "" || t.rpcError != nil
	if len(t.steering) > 0 && !stopped {
		return false
	}
	t.end()
	t.turn = nil
	if t.ctx.Err() != nil && t.failure == "" {
		t.chunk(newID(), "", "Task was interrupted")
	}
	t.answer(stopped)
	if t.lateSteer != nil {
		_ = steer(*t.lateSteer)
	}
	return true
}

func (t *turn) answer(stopped bool) {
	reason, spent := "end_turn", 1
	if stopped {
		// Junie reports a failure as a cancel that cost nothing.
		reason, spent = "cancelled", 0
	}
	result := object{"stopReason": reason, "usage": object{
		"inputTokens": spent * turnInput, "outputTokens": spent * turnOutput, "cachedReadTokens": spent * turnCached,
		"cachedWriteTokens": 0, "totalTokens": spent * (turnInput + turnOutput + turnCached),
	}}
	switch {
	case t.owner == nil && on("STEER_ENDS_ON_WIRE"):
		t.update("state_update", object{"state": "idle", "stopReason": reason})
	case t.owner == nil:
	case t.rpcError != nil:
		t.owner.refuse(t.rpcError)
	case t.answersTwice:
		t.owner.reply(result)
		fallthrough
	default:
		t.owner.reply(result)
	}
}

func steer(r request) *rpcError {
	s := sessions[r.get("sessionId")]
	if s == nil {
		return (&rpcError{Code: -32002, Message: "Session is not loaded"}).because("session_not_loaded")
	}
	text, _ := promptParts(r)
	switch t := s.turn; {
	case t == nil:
		r.reply(object{"outcome": "startedNewTurn"})
		s.start(r, nil)
	case t.reviewing.Load() || text == "/compress":
		return invalidParams("The turn cannot take a message now").because("steering_turn_busy")
	case t.endsOnSteer.Load():
		t.lateSteer = &r
		t.steering <- nil
	default:
		t.logPrompt(text)
		r.reply(object{"outcome": "injected"})
		t.steering <- s.stepsFor(text)
	}
	return nil
}

// fail ends the turn as a model failure does.
func (t *turn) fail(category, title string) {
	t.failure = title
	if optedIn("sessionFailure") {
		failure := object{
			"id": "turn-1:error", "revision": 1, "category": category, "severity": "error", "title": title, "actions": []string{},
		}
		t.update("session_info_update", object{"_meta": air(object{"sessionFailure": failure})})
	}
}

func (t *turn) compact() {
	before := t.used
	t.compactNext, t.used = false, 4000
	t.show(object{"kind": "ContextCompactionBlockUpdatedEvent", "compaction": object{
		"version": 1, "trigger": "manual", "preTokens": before, "postTokens": t.used, "durationMs": 1,
	}}, "COMPLETED")
	t.reportContext()
}
