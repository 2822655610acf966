package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// runOneShot runs one task and returns the exit code, which is 0 for some failures.
func runOneShot() int {
	task := readTask()
	if !loggedIn() {
		printEvent("error", object{"message": "Cannot find authorization"})
		printResult(nil, "")
		return 0
	}
	if refusal := refuseModel(); refusal != "" {
		fmt.Fprintln(os.Stderr, refusal)
		return 1
	}
	s := oneShotSession()
	if s == nil {
		printResult(nil, "")
		return 0
	}
	printEvent("session", object{"sessionId": s.id})
	if badKey() {
		printEvent("system", object{"message": "Authorization failed"})
		printResult(nil, "")
		return 1
	}
	return s.runTask(task)
}

func readTask() string {
	if task := cmp.Or(flags.task, strings.Join(flags.positionals, " ")); task != "" {
		return task
	}
	input := string(must(io.ReadAll(os.Stdin)))
	record(object{"stdin": input})
	if flags.inputFormat == "json" {
		return gjson.Get(input, "task").Str
	}
	return input
}

func oneShotModel() string {
	if noSubscription() != "" {
		return cmp.Or(flags.model, liteModel)
	}
	return cmp.Or(flags.model, "gemini-3.7-flash")
}

func refuseModel() string {
	switch model := oneShotModel(); {
	case noSubscription() != "" && model != liteModel:
		return fmt.Sprintf("Model '%s' is unavailable with Junie Lite-only access. Choose Junie Lite or get a subscription.", model)
	case flags.effort != "" && flags.model == "":
		return "Error: --effort requires --model or --agent"
	case flags.effort != "" && model == liteModel && !on("LITE_TAKES_EFFORT"):
		return fmt.Sprintf("Error: model '%s' does not support effort '%s'", model, flags.effort)
	}
	return ""
}

// oneShotSession is nil if the session to resume does not exist.
func oneShotSession() *session {
	// The shim's variable wins over the working folder, even when it is stale.
	id, dir := flags.sessionID, cmp.Or(flags.project, os.Getenv("EJ_RUNNER_PWD"), must(os.Getwd()))
	entry, known := indexed()[id]
	switch {
	case !flags.resume, !known && on("RESUME_STARTS_ANEW"):
		id = createSession()
	case !known:
		return nil
	case flags.fork:
		id, dir = forkSession(id), entry.ProjectDir
	default:
		dir = entry.ProjectDir
	}
	s := newSession(id, dir)
	s.brave, s.turnEffort = "on", flags.effort
	if name := oneShotModel(); name == liteModel || findModel(name) != nil {
		s.model = name
	}
	return s
}

func (s *session) runTask(task string) int {
	// After a kill Junie finishes the stopped task and ignores the new one, unless told otherwise.
	unfinished := inHome("sessions", s.id, "standin-unfinished")
	if stopped, err := os.ReadFile(unfinished); err == nil && !strings.Contains(task, "abandon") {
		task = string(stopped)
	}
	replaceFile(unfinished, []byte(task))
	source := map[bool]string{false: "startup", true: "resume"}[flags.resume]
	s.runHooks("SessionStart", source, object{"source": source, "session_id": s.id, "project_path": s.dir})
	defer s.runHooks("SessionEnd", "other", object{"reason": "other"})
	t := s.newTurn(task)
	t.begin()
	t.play()
	t.end()
	check(os.Remove(unfinished))
	switch {
	case t.silent:
	case t.failure != "":
		s.runHooks("StopFailure", "server_error", object{"error": "server_error", "error_details": t.failure})
		printEvent("error", object{"message": t.failure})
		printResult(nil, "")
		return 1
	default:
		s.runHooks("Stop", "", object{"stop_hook_active": false, "last_assistant_message": t.result()})
		printEvent("step", object{"name": "TASK RESULT", "details": t.result()})
		printResult(t, t.result())
	}
	return 0
}

func printResult(t *turn, text string) {
	result := object{"result": cmp.Or(text, setting("EMPTY_RESULT")), "changes": []object{}}
	usage := []object{}
	if t != nil {
		usage = t.usage("calls")
		if on("STREAM_HAS_CHANGES") {
			result["changes"] = append([]object{}, t.changes...)
		}
	}
	switch flags.outputFormat {
	case "json-stream":
		// The usage list really is under errorCode.
		result[cmp.Or(setting("USAGE_KEY"), "errorCode")] = usage
		printEvent("result", result)
	case "json":
		if result["llmUsage"] = usage; t != nil {
			result["sessionId"], result["taskName"] = t.id, indexed()[t.id].TaskName
		}
		emit(jsonLine(result))
	default:
		fmt.Println(text)
	}
}
