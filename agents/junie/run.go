package junie

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/agents/junie/files"
	"reins/internal/proc"
	"reins/internal/transcript"
	"reins/internal/workspace"
)

// run is one process of a one-shot session.
type run struct {
	launch                 agents.Launch
	prompt                 agents.Prompt
	resumes, model, effort string

	sessionID string
	// strayed is set if Junie began another session than the one asked for.
	strayed bool
	steps   int
	// ended is set once Junie has printed a result, which it also does for a run that never began.
	ended bool
	reply string
	usage transcript.Usage
	// lastError and lastMessage are Junie's last words of each kind.
	lastError, lastMessage string
}

func (r *run) args() []string {
	args := []string{"--skip-update-check", "--project=" + r.launch.Dir, "--input-format=json", "--output-format=json-stream"}
	if r.model != "" {
		args = append(args, "--model="+r.model)
	}
	if r.effort != "" {
		args = append(args, "--effort="+r.effort)
	}
	if r.resumes != "" {
		args = append(args, "--resume", "--session-id="+r.resumes)
	}
	return slices.Concat(args, r.launch.Args)
}

// StartRun starts a one-shot run, which continues a session if one is named. The caller reads its stdout.
func StartRun(launch agents.Launch, resumes, task string) (*proc.Process, error) {
	return (&run{launch: launch, resumes: resumes, prompt: agents.Prompt{Text: task}}).start()
}

func (r *run) start() (*proc.Process, error) {
	process, err := r.launch.Supervisor.Start(proc.Command{Path: r.launch.Path, Args: r.args(), Dir: r.launch.Dir, Env: cleanEnv(r.launch.Env)})
	if err != nil {
		return nil, fmt.Errorf("cannot start Junie: %w", err)
	}
	// The task goes on stdin: Junie's launcher reads flags out of its arguments, and other users can see them.
	go func() {
		_ = json.NewEncoder(process.Stdin).Encode(map[string]string{"task": r.prompt.Whole()}) // a Junie that has gone says why
		_ = process.Stdin.Close()
	}()
	return process, nil
}

func (r *run) do(ctx context.Context) (agents.Outcome, error) {
	home := files.Home(r.launch.Env)
	var logStart int64
	if r.resumes != "" {
		logStart = logSize(files.LogPath(home, r.resumes))
	}
	process, err := r.start()
	if err != nil {
		return agents.Outcome{}, err
	}
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	r.launch.Emit(agents.Began{})
	lines := bufio.NewScanner(process.Stdout)
	lines.Buffer(nil, acp.MaxLineBytes)
	for !r.strayed && lines.Scan() {
		r.take(lines.Text())
	}
	if r.strayed || lines.Err() != nil {
		process.Stop(0)
	}
	<-process.Done()
	if r.sessionID != "" {
		r.showLog(context.WithoutCancel(ctx), files.LogPath(home, r.sessionID), logStart)
	}
	err = errors.Join(lines.Err(), r.failure(process))
	if r.reply != "" && (err == nil || r.steps > 0) {
		r.launch.Emit(agents.Chunk{Kind: transcript.Reply, Text: r.reply})
	}
	if ctx.Err() != nil {
		return agents.Outcome{Stopped: true, Usage: r.usage}, nil
	}
	return agents.Outcome{Usage: r.usage}, err
}

func (r *run) take(line string) {
	if !json.Valid([]byte(line)) {
		r.lastMessage = cmp.Or(lastComplaint(proc.Plain(line)), r.lastMessage)
		return
	}
	switch event := gjson.Parse(line); event.Get("type").Str {
	case "session":
		id := event.Get("sessionId").Str
		if r.strayed = r.resumes != "" && id != r.resumes; !r.strayed {
			r.sessionID = id
			r.launch.Emit(agents.Identified{SessionID: id})
		}
	case "step":
		r.takeStep(event)
	case "system":
		r.lastMessage = cmp.Or(event.Get("message").Str, r.lastMessage)
	case "error":
		r.lastError = cmp.Or(event.Get("message").Str, event.Raw)
	case "result":
		r.ended, r.reply = true, strings.TrimSpace(event.Get("result").Str)
		// The list of usage really is under errorCode.
		for _, entry := range slices.Concat(event.Get("errorCode").Array(), event.Get("llmUsage").Array()) {
			_, usage := files.ParseUsage(entry)
			r.usage = r.usage.Plus(usage)
		}
	}
}

func (r *run) takeStep(step gjson.Result) {
	name, output := step.Get("name").Str, step.Get("output")
	if name == "TASK RESULT" {
		return // the result repeats it
	}
	r.steps++
	item := transcript.Item{ID: "step-" + strconv.Itoa(r.steps), Kind: transcript.Tool, Status: transcript.Done, Action: transcript.Other, Title: name}
	switch details := step.Get("details").Str; {
	case output.Exists():
		item.Action, item.Command, item.Output = transcript.Execute, name, output.Str
	case name == "Opened file":
		path, summary, _ := strings.Cut(details, "\n")
		item.Action, item.Title, item.Output = transcript.Read, "Opened "+path, summary
	default:
		item.Output = details
	}
	r.launch.Emit(agents.Shown{Item: item})
}

// showLog reports what only the session's log has: the diffs and the size of the context.
func (r *run) showLog(ctx context.Context, path string, from int64) {
	log := newLogReader(r.launch, from)
	var order []string
	diffs := map[string][]workspace.Diff{}
	// With no log there are only no diffs to show.
	_ = log.ReadFile(ctx, path, func(chunk files.Chunk) error {
		for _, item := range chunk.Items {
			if len(item.Diffs) > 0 {
				if diffs[item.ID] == nil {
					order = append(order, item.ID)
				}
				if diffs[item.ID] = item.Diffs; item.Status == transcript.Failed {
					diffs[item.ID] = []workspace.Diff{} // such as an edit that a hook has stopped
				}
			}
		}
		return nil
	})
	changes := transcript.Item{Kind: transcript.Tool, Status: transcript.Done, Action: transcript.Edit, Title: "Changes"}
	for _, id := range order {
		changes.Diffs = append(changes.Diffs, diffs[id]...)
	}
	if len(changes.Diffs) > 0 {
		r.launch.Emit(agents.Shown{Item: changes})
	}
	if log.ContextSize > 0 {
		r.launch.Emit(agents.Context{Used: log.ContextUsed, Size: log.ContextSize})
	}
	if log.Title != "" && r.resumes == "" && r.prompt.Preface == "" {
		r.launch.Emit(agents.Titled{Title: log.Title})
	}
}

// failure says why the run did not succeed. Exit 0 proves nothing: it comes with no login too.
func (r *run) failure(process *proc.Process) error {
	code, signal := process.Exit()
	if r.sessionID != "" && r.reply != "" && r.lastError == "" && (code == 0 || r.lastMessage == "") {
		return nil
	}
	cause := cmp.Or(r.lastError, r.lastMessage, lastComplaint(process.StderrTail()))
	switch {
	case strings.Contains(cause, "Cannot find authorization") || strings.Contains(cause, "Authorization failed"):
		return agents.NotLoggedIn(about, cause)
	case r.strayed || r.resumes != "" && r.ended && r.sessionID == "" && r.lastError == "" && r.steps == 0 && code == 0:
		return agents.ErrSessionGone
	case cause != "":
		return errors.New(cause)
	}
	return fmt.Errorf("junie exited code=%d signal=%s without a result", code, cmp.Or(signal, "none"))
}

// lastComplaint returns the last line that Junie does not print on every start.
func lastComplaint(printed string) (last string) {
	for line := range strings.Lines(printed) {
		routine := strings.Contains(line, "): log file: ") || strings.HasPrefix(line, "[Junie] ") || strings.HasPrefix(line, "Picked up JAVA_TOOL_OPTIONS")
		if !routine {
			last = cmp.Or(strings.TrimSpace(line), last)
		}
	}
	return last
}
