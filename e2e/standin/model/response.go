package model

import (
	"context"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"reins/e2e/standin/script"
)

// pollInterval is how often wait-for looks for its file.
const pollInterval = 10 * time.Millisecond

var (
	verbs = []string{
		"say", "think", "stream", "stamps", "run", "write", "edit", "read", "steps", "plan", "ask", "mcp", "background",
		"wait-for", "hang", "echo", "recall", "error",
	}
	asksToBuild = regexp.MustCompile(`(?i)implement|build`)
)

// action is a tool call, which ends a response, or else a step that needs no tool.
type action struct {
	script.Step
	call *toolCall
}

func says(text string) action { return action{Step: script.Step{Verb: "say", Arg: text}} }

type response struct {
	ctx     context.Context
	api     dialect
	tools   toolbox
	history []entry
	prompts []string
	actions []action
}

func parse(prompt string) []script.Step {
	return script.Parse(prompt, func(verb string) bool { return slices.Contains(verbs, verb) })
}

func isPlan(step script.Step) bool { return step.Verb == "plan" }

// plan works out what is left of the script.
func (r *response) plan() {
	calls := 0
	for _, e := range r.history {
		if calls++; e.prompt != "" {
			r.prompts, calls = append(r.prompts, e.prompt), 0
		}
	}
	for _, step := range r.steps() {
		if step.Verb == "background" && !r.tools.toldOfTask() {
			r.actions = append(r.actions, append(r.tools.actionsFor(step), says("Waiting."))...)
			break
		}
		r.actions = append(r.actions, r.tools.actionsFor(step)...)
		if isPlan(step) && !r.tools.buildsInSamePrompt() {
			break
		}
	}
	for ; calls > 0 && len(r.actions) > 0; r.actions = r.actions[1:] {
		if r.actions[0].call != nil {
			calls--
		}
	}
	// Agents take an empty response for a fault and ask again.
	if len(r.actions) == 0 {
		r.actions = []action{says("Finished.")}
	}
}

func (r *response) steps() []script.Step {
	padded := slices.Concat([]string{"", ""}, r.prompts)
	latest, before := padded[len(padded)-1], parse(padded[len(padded)-2])
	if steps := parse(latest); steps != nil {
		return steps
	}
	if i := slices.IndexFunc(before, isPlan); i >= 0 && asksToBuild.MatchString(latest) {
		return before[i+1:]
	}
	return []script.Step{says(script.Heard(latest)).Step}
}

func (r *response) write(w http.ResponseWriter) {
	if first := r.actions[0]; first.Verb == "error" {
		_, message := first.Cut()
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(first.Int(0))
		_, _ = w.Write([]byte(encode(object{"error": object{"code": first.Int(0), "type": "api_error", "message": message}})))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	r.api.begin()
	defer r.api.end()
	for _, a := range r.actions {
		if a.call != nil {
			r.api.call(*a.call)
			return
		}
		r.play(a.Step)
	}
}

func (r *response) play(step script.Step) {
	switch step.Verb {
	case "say":
		r.api.say(step.Text())
	case "think":
		r.api.think(step.Text())
	case "echo":
		r.api.say(r.prompts[len(r.prompts)-1])
	case "recall":
		r.api.say(strings.Join(r.prompts, "\n---\n"))
	case "stream", "stamps":
		for word := range step.Words(step.Verb == "stamps") {
			if r.ctx.Err() != nil {
				return
			}
			r.api.say(word)
		}
	case "hang":
		<-r.ctx.Done()
	case "wait-for":
		for r.ctx.Err() == nil {
			if _, err := os.Stat(r.tools.abs(step.Arg)); err == nil {
				return
			}
			time.Sleep(pollInterval)
		}
	}
}
