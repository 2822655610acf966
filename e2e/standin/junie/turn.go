package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"reins/e2e/standin/script"
)

// What every turn is said to cost.
const (
	turnInput, turnCached, turnOutput = 1200, 300, 80
	turnCost                          = 0.0125
	titleLength                       = 60
)

type turn struct {
	*session
	ctx    context.Context
	cancel context.CancelFunc
	// owner is the prompt to answer; a turn that steering started has none.
	owner   *request
	text    string
	images  []string
	taskID  string
	started time.Time
	steps   []script.Step
	// steering carries the steps of messages that join this turn.
	steering chan []script.Step
	// agent is who is acting: the main agent or a child.
	agent    object
	replies  []string
	changes  []object
	blocks   []object
	failure  string
	rpcError *rpcError

	ignoresCancel, reviewing, endsOnSteer atomic.Bool
	lateSteer                             *request
	answersTwice, silent, steered         bool
}

func (s *session) newTurn(text string) *turn {
	ctx, cancel := context.WithCancel(context.Background())
	return &turn{
		session: s, ctx: ctx, cancel: cancel, text: text, taskID: datedID("task"), started: time.Now(),
		steps: s.stepsFor(text), steering: make(chan []script.Step, 64),
		agent: object{"kind": "MainAgent", "id": "main", "name": "main", "type": "LINEAR"},
	}
}

func (s *session) stepsFor(text string) []script.Step {
	if on("DEMO") {
		return demoSteps(text, s.mode == "plan")
	}
	if steps := script.Parse(text, func(verb string) bool { return verbs[verb] != nil }); steps != nil {
		return steps
	}
	return []script.Step{{Verb: "say", Arg: script.Heard(text)}}
}

func (t *turn) begin() {
	name, _, _ := strings.Cut(strings.TrimSpace(t.text), "\n")
	title := touchIndex(t.id, t.dir, string([]rune(name)[:min(len([]rune(name)), titleLength)]))
	t.logPrompt(t.text)
	t.log("TaskStartedEvent", object{"taskId": t.taskID})
	t.event("IN_PROGRESS", object{"kind": "AgentTaskNameUpdatedEvent", "name": title})
	// Junie logs the user's whole environment, which must never be shown.
	t.event("IN_PROGRESS", object{"kind": "EnvironmentVariablesUpdatedEvent", "env": []object{{"key": "SECRET", "value": "standin-environment-secret"}}})
	t.update("session_info_update", object{"title": title})
	if t.compactNext {
		t.compact()
	}
}

func (t *turn) logPrompt(text string) {
	if !flags.acp {
		appendFile(t.promptsFile(), jsonLine(object{"kind": "UserPromptEvent", "prompt": text}))
		return
	}
	event := object{"requestId": datedID("prompt"), "prompt": text, "presentablePrompt": text, "requiresConfirmation": true}
	if on("LOGS_EFFORT") {
		event["customAttachments"] = []object{{"kind": "EffortForLaunchAttachment", "effort": t.turnEffort}}
	}
	t.log("UserPromptEvent", event)
}

// play runs steps until none is left or the turn is stopped.
func (t *turn) play() {
	for t.ctx.Err() == nil && t.failure == "" && t.rpcError == nil {
		select {
		case steps := <-t.steering:
			t.steered = true
			t.next(steps...)
		default:
		}
		if len(t.steps) == 0 {
			return
		}
		step := t.steps[0]
		t.steps = t.steps[1:]
		verbs[step.Verb](t, step)
	}
}

// next puts steps ahead of those still to run.
func (t *turn) next(steps ...script.Step) { t.steps = slices.Concat(steps, t.steps) }

// wait blocks until done, a cancel or steering, and reports whether it was done.
// After steering, the interrupted steps run again.
func (t *turn) wait(done <-chan struct{}, interrupted ...script.Step) bool {
	select {
	case <-done:
		return true
	case steps := <-t.steering:
		t.next(slices.Concat(steps, interrupted)...)
	case <-t.ctx.Done():
	}
	return false
}

// waitForSteering goes straight on if steering overtook the step, as it can at the start of a turn.
func (t *turn) waitForSteering(script.Step) {
	if !t.steered {
		t.wait(nil)
	}
}

func (t *turn) event(taskState string, event object) {
	if event["agent"] == nil {
		event["agent"] = t.agent
	}
	t.log("SessionA2uxEvent", object{"event": object{"state": taskState, "agentEvent": event}, "taskId": t.taskID})
}

// show logs a block's new state and presents it.
func (t *turn) show(block object, status string) {
	first := block["stepId"] == nil
	if first {
		block["stepId"] = newID()
	}
	if status != "" {
		block["status"] = status
	}
	t.event("IN_PROGRESS", block)
	t.present(gjson.ParseBytes(jsonLine(block)), first)
	if output, _ := block["output"].(string); status != "IN_PROGRESS" && len(output) < shortCopy {
		t.blocks = append(t.blocks, block)
	}
}

func (t *turn) window() int {
	if t.model == liteModel {
		return liteWindow
	}
	return findModel(t.model).window
}

func (t *turn) reportContext() {
	t.event("IN_PROGRESS", object{"kind": "ContextWindowReportEvent", "used": t.used, "size": t.window(), "percentage": 100 * t.used / t.window()})
	t.update("usage_update", object{"used": t.used, "size": t.window(), "cost": object{"amount": t.cost, "currency": "USD"}})
}

// usage takes the one count that differs between the log (time) and a one-shot result (calls).
func (t *turn) usage(count string) []object {
	name := t.model[strings.LastIndexByte(t.model, ':')+1:]
	return []object{{
		"model": name, count: 1, "cost": turnCost,
		"inputTokens": turnInput, "cacheInputTokens": turnCached, "cacheCreateTokens": 0, "outputTokens": turnOutput,
	}}
}

func (t *turn) result() string { return strings.Join(t.replies, "\n\n") }

// end closes the task in the log. A failed task is COMPLETED there too.
func (t *turn) end() {
	switch {
	case t.failure != "":
		t.event("FAILED", object{"kind": "AgentFailureEvent", "message": t.failure, "errorCode": "AuthorizationFailed"})
		t.log("AgentTaskFailedEvent", object{})
		logLine("Task failed: " + t.failure)
	case t.ctx.Err() != nil:
		t.log("CancelAgentEvent", object{})
		t.log("TaskState", object{"state": "CANCELED"})
		return
	case t.rpcError == nil:
		t.logResult()
	}
	t.log("TaskState", object{"state": "COMPLETED"})
}

func (t *turn) logResult() {
	t.cost += turnCost
	t.used += turnInput + turnOutput
	t.event("IN_PROGRESS", object{"kind": "LlmResponseMetadataEvent", "modelUsage": t.usage("time")})
	t.reportContext()
	result := object{
		"kind": "ResultBlockUpdatedEvent", "stepId": newID(), "result": t.result(), "title": "Result",
		"cancelled": false, "changes": append([]object{}, t.changes...), "errorCode": "Submit",
	}
	t.event("IN_PROGRESS", result)
	// Junie writes a task's blocks once more when it ends.
	for _, block := range t.blocks {
		t.event("COMPLETED", block)
	}
	t.log("SessionA2uxEvent", object{
		"event": object{"state": "COMPLETED", "agentEvent": result}, "taskId": t.taskID,
		"completion": object{"startedAtMs": t.started.UnixMilli(), "endedAtMs": time.Now().UnixMilli(), "taskCostUsd": turnCost},
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
