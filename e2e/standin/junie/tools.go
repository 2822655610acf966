package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"reins/e2e/standin/script"
)

// outputInterval is how often a running command's output is sent again.
const outputInterval = 100 * time.Millisecond

func (t *turn) shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir = t.dir
	return cmd
}

func (t *turn) run(s script.Step) {
	block := object{"kind": "TerminalBlockUpdatedEvent", "command": s.Arg}
	t.show(block, "IN_PROGRESS")
	if !t.permitted(block, "Bash", object{"command": s.Arg}, t.commandAsks(s.Arg)) {
		return
	}
	t.show(block, "IN_PROGRESS")
	code, finished := t.execute(s, block)
	switch {
	case finished:
		block["exitCode"] = code
		t.show(block, map[bool]string{true: "COMPLETED", false: "FAILED"}[code == 0])
	case !on("DROPPED_STAYS_OPEN"):
		delete(block, "output")
		t.show(block, "CANCELED")
	}
}

// execute shows a command's output as it grows. Steering drops the command, which then starts again under a new id.
func (t *turn) execute(s script.Step, block object) (code int, finished bool) {
	output := must(os.CreateTemp("", "junie-output-"))
	defer os.Remove(output.Name())
	defer output.Close()
	running, end := context.WithCancel(context.Background())
	defer end()
	cmd := t.shell(running, s.Arg)
	cmd.Stdout, cmd.Stderr = output, output
	check(cmd.Start())
	go func() {
		defer end()
		_ = cmd.Wait()
	}()
	for shown := ""; !finished; {
		tick, stop := context.WithTimeout(running, outputInterval)
		waited := t.wait(tick.Done(), s)
		stop()
		if !waited {
			return 0, false
		}
		finished = running.Err() != nil
		text := strings.TrimRight(string(must(os.ReadFile(output.Name()))), "\n")
		if block["output"] = text; text != shown {
			shown = text
			t.show(block, "IN_PROGRESS")
		}
	}
	return cmd.ProcessState.ExitCode(), true
}

// spawn leaves a grandchild running and writes its pid to the named file.
func (t *turn) spawn(s script.Step) {
	cmd := t.shell(context.Background(), `sleep 3600 & echo $! > "$0.new"; mv "$0.new" "$0"; wait`)
	cmd.Args = append(cmd.Args, s.Arg)
	check(cmd.Start())
	t.waitFor(s)
}

func (t *turn) write(s script.Step) {
	path, text := s.Cut()
	t.change(path, text, "Write", object{"file_path": t.abs(path), "content": text})
}

func (t *turn) edit(s script.Step) {
	path, before, after := s.Replacement()
	old, _ := os.ReadFile(t.abs(path))
	input := object{"file_path": t.abs(path), "old_string": before, "new_string": after}
	t.change(path, strings.Replace(string(old), before, after, 1), "Edit", input)
}

func fileContent(text string) object { return object{"kind": "TextFileContent", "text": text} }

func (t *turn) change(path, text, tool string, input object) {
	if _, mode := t.level(); mode == "plan" {
		t.think(script.Step{Arg: "There are no edit tools in plan mode."})
		return
	}
	// A step starts as a plain tool and only then turns into an edit.
	block := object{"kind": "ToolBlockUpdatedEvent", "text": "Create file"}
	change := object{"afterRelativePath": path, "afterContent": fileContent(text)}
	if old, err := os.ReadFile(t.abs(path)); err == nil {
		block["text"], change["beforeRelativePath"], change["beforeContent"] = "Edit file", path, fileContent(string(old))
	}
	t.show(block, "IN_PROGRESS")
	delete(block, "text")
	block["kind"], block["changes"] = "FileChangesBlockUpdatedEvent", []object{change}
	t.show(block, "IN_PROGRESS")
	if !t.permitted(block, tool, input, t.editAsks(path)) {
		return
	}
	check(os.MkdirAll(filepath.Dir(t.abs(path)), 0o755))
	check(os.WriteFile(t.abs(path), []byte(text), 0o644))
	t.changes = append(t.changes, change)
	block["details"] = "The file was saved."
	t.show(block, "COMPLETED")
}

func (t *turn) read(s script.Step) {
	path, _ := s.Cut()
	block := object{"kind": "ToolBlockUpdatedEvent", "text": "Open file"}
	t.show(block, "IN_PROGRESS")
	delete(block, "text")
	block["kind"], block["files"] = "ViewFilesBlockUpdatedEvent", []object{{"relativePath": path}}
	if !t.permitted(block, "Read", object{"file_path": t.abs(path)}, false) {
		return
	}
	data, err := os.ReadFile(t.abs(path))
	if err != nil {
		block["details"] = err.Error()
		t.show(block, "FAILED")
		return
	}
	block["details"] = fmt.Sprintf("The file has %d bytes.", len(data))
	t.show(block, "COMPLETED")
}

// child plays `child NAME | STEP | STEP` as a child agent.
func (t *turn) child(s script.Step) {
	parts := s.List()
	name, id := parts[0], "agent-"+newID()[:4]
	t.event("IN_PROGRESS", object{"kind": "SubagentSpawnedEvent", "stepId": id + "-spawned", "name": name, "task": s.Arg})
	block := object{"kind": "CustomAgentBlockUpdatedEvent", "name": name, "model": t.model}
	helper := t.newTurn(strings.Join(parts[1:], "\n"))
	helper.ctx, helper.taskID, helper.agent = t.ctx, t.taskID, object{"kind": "CustomAgent", "id": id, "name": name}
	own := *t.session
	helper.session = &own
	if !optedIn("nativeSubagentSessions") {
		own.hidden = true
		t.show(block, "IN_PROGRESS")
		helper.play()
		block["details"] = helper.result()
		t.show(block, "COMPLETED")
		return
	}
	own.wireID = t.id + ":" + id
	t.update("subagent_spawned", object{"subagentSessionId": own.wireID, "name": name, "task": helper.text, "capabilities": object{}})
	helper.play()
	block["stepId"], block["status"], block["details"] = id, "COMPLETED", helper.result()
	t.event("IN_PROGRESS", block)
	t.update("subagent_state_update", object{"subagentSessionId": own.wireID, "state": "completed"})
}
