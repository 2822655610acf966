package main

import (
	"path/filepath"
	"strings"

	"reins/e2e/standin/script"
)

// ask plays `ask QUESTION | OPTION | OPTION`, and replies with the answer.
func (t *turn) ask(s script.Step) {
	parts := s.List()
	if !client.Get("elicitation.form").Exists() {
		t.say(parts[0])
		t.steps = nil
		return
	}
	field := object{"type": "string", "title": parts[0]}
	if s.Verb == "ask-number" {
		field = object{"type": "integer", "title": parts[0], "minimum": 1, "maximum": 10, "default": 3}
	}
	var options []object
	for _, option := range parts[1:] {
		options = append(options, object{"const": option, "title": option})
		field["oneOf"] = options
	}
	answer := call(t.ctx, "elicitation/create", object{
		"sessionId": t.id, "mode": "form", "message": parts[0],
		"requestedSchema": object{"type": "object", "properties": object{"answer": field}, "required": []string{"answer"}},
	})
	if action := answer.Get("action").Str; action == "accept" {
		t.say("You answered: " + answer.Get("content.answer").String())
	} else if action != "" {
		t.say("No answer: " + action)
	}
}

// plan plays `plan TITLE | STEP | STEP`. The rest of the script is the build.
func (t *turn) plan(s script.Step) {
	parts := s.List()
	title, steps := parts[0], parts[1:]
	markdown := s.Plan()
	t.say(markdown)
	if _, mode := t.level(); mode != "plan" || on("PLAN_IS_PROSE") || !t.review(title, markdown) {
		t.steps = nil
		return
	}
	state.Lock()
	t.mode = "default"
	t.announceOptions()
	state.Unlock()
	t.showSteps(script.Step{Arg: "[>] " + strings.Join(steps, " | ")})
	t.steps = append(t.steps, script.Step{Verb: "steps", Arg: "[x] " + strings.Join(steps, " | [x] ")})
}

func (t *turn) review(title, markdown string) bool {
	path := filepath.Join(t.dir, ".junie", "plans", strings.ToLower(strings.ReplaceAll(title, " ", "-"))+".md")
	replaceFile(path, []byte(markdown))
	input := object{"plan": markdown}
	if optedIn("planFile") {
		input["planFilePath"] = path
	}
	t.reviewing.Store(true)
	defer t.reviewing.Store(false)
	answer := t.requestPermission(
		object{"toolCallId": "junie-plan-review:" + newID(), "title": "Implement this plan?", "kind": "other", "rawInput": input},
		permissionOption("implement", "Implement", "allow_once"), permissionOption("revise", "Revise", "reject_once"),
	)
	return answer == "implement"
}

func (t *turn) showSteps(s script.Step) {
	var entries []object
	for _, task := range s.Tasks() {
		entries = append(entries, object{"content": task.Text, "status": task.Status, "priority": "medium"})
	}
	if client.Get("plan").Exists() {
		t.update("plan_update", object{"plan": object{"type": "items", "planId": t.taskID, "entries": entries}})
	} else {
		t.update("plan", object{"entries": entries})
	}
}

func (t *turn) stepLimit(script.Step) {
	answer := t.requestPermission(
		object{"toolCallId": newID(), "title": "The step limit was reached. Continue?", "kind": "other"},
		permissionOption("continue", "Continue", "allow_once"), permissionOption("stop", "Stop", "reject_once"),
	)
	if answer != "continue" {
		t.steps = nil
	}
}
