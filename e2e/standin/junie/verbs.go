package main

import (
	"encoding/json"
	"os"
	"strings"
	"time"

	"reins/e2e/standin/script"
)

// pollInterval is how often wait-for looks for its file.
const pollInterval = 5 * time.Millisecond

// verbs is filled in init, as some of them play further steps.
var verbs map[string]func(*turn, script.Step)

func init() {
	verbs = map[string]func(*turn, script.Step){
		"say":     func(t *turn, s script.Step) { t.say(s.Text()) },
		"think":   (*turn).think,
		"thought": func(t *turn, s script.Step) { t.update("agent_thought_chunk", object{"content": textBlock(s.Text())}) },
		"stream":  func(t *turn, s script.Step) { t.stream(s, false) },
		"stamps":  func(t *turn, s script.Step) { t.stream(s, true) },
		"type":    func(t *turn, s script.Step) { _, text := s.Cut(); t.typeOut(text, s.Int(0)) },
		"essay":   func(t *turn, s script.Step) { t.typeOut(script.NewWriter(s.Int(2)).Markdown(s.Int(0)), s.Int(1)) },
		"echo":    func(t *turn, _ script.Step) { t.say(t.text) },
		"recall":  func(t *turn, _ script.Step) { t.say(strings.Join(t.earlierPrompts(), "\n---\n")) },
		"info":    (*turn).info,
		"title":   func(t *turn, s script.Step) { t.update("session_info_update", object{"title": s.Text()}) },
		"context": func(t *turn, s script.Step) { t.used = s.Int(0); t.reportContext() },

		"run": (*turn).run, "spawn": (*turn).spawn, "write": (*turn).write, "edit": (*turn).edit, "read": (*turn).read,
		"mcp": (*turn).callMCP, "child": (*turn).child, "ask": (*turn).ask, "ask-number": (*turn).ask, "plan": (*turn).plan,
		"steps": (*turn).showSteps, "step-limit": (*turn).stepLimit, "drift": (*turn).drift,

		"wait-for":     (*turn).waitFor,
		"pause":        func(t *turn, s script.Step) { t.wait(after(time.Duration(s.Int(0)) * time.Millisecond)) },
		"hang":         func(t *turn, s script.Step) { t.wait(nil, s) },
		"wait-steer":   (*turn).waitForSteering,
		"end-on-steer": func(t *turn, s script.Step) { t.endsOnSteer.Store(true); t.note(s); t.wait(nil) },

		"fail":     func(t *turn, s script.Step) { t.fail("service", s.Text()) },
		"error":    (*turn).refuse,
		"no-reply": func(t *turn, _ script.Step) { t.silent = true },

		"ignore-cancel": func(t *turn, _ script.Step) { t.ignoresCancel.Store(true) },
		"answer-twice":  func(t *turn, _ script.Step) { t.answersTwice = true },
		"die":           die, "die-mid-line": dieMidLine, "junk": junk, "close-stdout": closeStdout, "stderr": fillStderr,
		"flood": (*turn).flood, "outputs": (*turn).outputs, "items": (*turn).items,
	}
}

// say sends a reply as Junie does: whole, in one chunk, ending in two newlines.
func (t *turn) say(text string) {
	t.replies = append(t.replies, text)
	t.chunk(newID(), finalAnswer, text+"\n\n")
}

func (t *turn) think(s script.Step) {
	t.show(object{"kind": "AgentThoughtBlockUpdatedEvent", "text": s.Text()}, "")
}

// note narrates the step's text, if it has any, so a test can see that it was reached.
func (t *turn) note(s script.Step) {
	if s.Arg != "" {
		t.think(s)
	}
}

func (t *turn) stream(s script.Step, stamped bool) {
	send := t.chunks(newID(), finalAnswer)
	var whole strings.Builder
	for word := range s.Words(stamped) {
		if t.ctx.Err() != nil {
			break
		}
		whole.WriteString(word)
		send(word)
	}
	t.replies = append(t.replies, whole.String())
}

// typeOut streams text at so many words a second, or unpaced.
func (t *turn) typeOut(text string, rate int) {
	send := t.chunks(newID(), finalAnswer)
	for word := range strings.SplitAfterSeq(text, " ") {
		if t.ctx.Err() != nil {
			break
		}
		send(word)
		if rate > 0 {
			time.Sleep(time.Second / time.Duration(rate))
		}
	}
	t.replies = append(t.replies, text)
}

// info replies with what this turn really runs with.
func (t *turn) info(script.Step) {
	brave, mode := t.level()
	t.say(string(must(json.Marshal(object{
		"session": t.id, "pid": os.Getpid(), "dir": t.dir, "acp": flags.acp, "model": t.model, "effort": t.turnEffort,
		"brave": brave, "mode": mode, "images": t.images, "systemPrompt": flags.systemPrompt,
	}))))
}

func after(d time.Duration) <-chan struct{} {
	done := make(chan struct{})
	time.AfterFunc(d, func() { close(done) })
	return done
}

func (t *turn) waitFor(s script.Step) {
	for !exists(t.abs(s.Arg)) {
		if !t.wait(after(pollInterval), s) {
			return
		}
	}
}

// refuse ends the turn with a JSON-RPC error: `error CODE TEXT`.
func (t *turn) refuse(s script.Step) {
	_, message := s.Cut()
	t.rpcError = &rpcError{Code: s.Int(0), Message: message}
}

// drift changes brave mode behind the client's back.
func (t *turn) drift(s script.Step) {
	state.Lock()
	defer state.Unlock()
	t.brave = s.Arg
	t.announceOptions()
}
