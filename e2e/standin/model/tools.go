package model

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"reins/e2e/standin/script"
)

// toolCall has arguments, or for Codex's patch tool a text.
type toolCall struct {
	name      string
	namespace string
	arguments object
	text      string
}

// toolbox turns a script's steps into one agent's own tool calls.
type toolbox struct{ agent, dir, request string }

// Agents name the place for a plan somewhere in their instructions.
var (
	planFile   = regexp.MustCompile(`/[^\s"'\x60\\]+/(plans/[\w-]+|session-state/[\w-]+/plan)\.md`)
	planFolder = regexp.MustCompile(`/[^\s"'\x60\\]+/\.gemini/tmp/[^\s"'\x60\\]+/plans`)
)

func calls(name string, arguments object) []action {
	return []action{{call: &toolCall{name: name, arguments: arguments}}}
}

func (b toolbox) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.dir, path)
}

// buildsInSamePrompt is false where an accepted plan comes back as a new prompt.
func (b toolbox) buildsInSamePrompt() bool { return b.agent == "claude" || b.agent == "gemini" }

func (b toolbox) toldOfTask() bool { return strings.Contains(b.request, "<status>completed</status>") }

func (b toolbox) actionsFor(step script.Step) []action {
	path, text := step.Cut()
	switch step.Verb {
	case "run":
		return b.run(step.Arg)
	case "background": // Claude only. The rest of the script plays once the command has ended.
		return calls("Bash", object{"command": step.Arg, "run_in_background": true})
	case "read":
		return b.read(b.abs(path))
	case "write":
		return b.write(b.abs(path), text)
	case "edit":
		_, before, after := step.Replacement()
		return b.edit(b.abs(path), before, after)
	case "steps":
		return b.steps(step.Tasks())
	case "plan":
		return b.plan(step.Plan())
	case "ask":
		return b.ask(step.List()[0], step.List()[1:])
	case "mcp":
		server, tool, _ := strings.Cut(path, "/")
		return b.mcp(server, tool, text)
	}
	return []action{{Step: step}}
}

func (b toolbox) mcp(server, tool, input string) []action {
	arguments := object{}
	_ = json.Unmarshal([]byte(input), &arguments) // a step may give none
	if b.agent == "codex" {
		return []action{{call: &toolCall{namespace: "mcp__" + server, name: tool, arguments: arguments}}}
	}
	format := map[string]string{"copilot": "%s-%s", "claude": "mcp__%s__%s", "opencode": "%s_%s", "gemini": "mcp_%s_%s"}[b.agent]
	return calls(fmt.Sprintf(format, server, tool), arguments)
}

func (b toolbox) run(command string) []action {
	if b.agent == "codex" {
		arguments := object{"cmd": command}
		// Where Codex can ask, a model asks to leave the sandbox. Where it cannot, asking is refused.
		if !strings.Contains(b.request, "Approval policy is currently never") {
			arguments["sandbox_permissions"], arguments["justification"] = "require_escalated", "The script says so."
		}
		return calls("exec_command", arguments)
	}
	name := map[string]string{"copilot": "bash", "opencode": "bash", "claude": "Bash", "gemini": "run_shell_command"}[b.agent]
	return calls(name, object{"command": command, "description": "Run a scripted command"})
}

func (b toolbox) read(path string) []action {
	return map[string][]action{
		"copilot":  calls("view", object{"path": path}),
		"claude":   calls("Read", object{"file_path": path}),
		"codex":    calls("exec_command", object{"cmd": "cat '" + path + "'"}),
		"opencode": calls("read", object{"filePath": path}),
		"gemini":   calls("read_file", object{"file_path": path}),
	}[b.agent]
}

func patch(header, body string) []action {
	return []action{{call: &toolCall{name: "apply_patch", text: "*** Begin Patch\n*** " + header + "\n" + body + "*** End Patch\n"}}}
}

func prefixed(sign, text string) string {
	return sign + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+sign) + "\n"
}

func (b toolbox) write(path, text string) []action {
	return map[string][]action{
		"copilot":  calls("create", object{"path": path, "file_text": text}),
		"claude":   calls("Write", object{"file_path": path, "content": text}),
		"codex":    patch("Add File: "+path, prefixed("+", text)),
		"opencode": calls("write", object{"filePath": path, "content": text}),
		"gemini":   calls("write_file", object{"file_path": path, "content": text}),
	}[b.agent]
}

// edit needs whole lines for Codex. Claude and OpenCode edit only what they have read.
func (b toolbox) edit(path, before, after string) []action {
	return map[string][]action{
		"copilot":  calls("edit", object{"path": path, "old_str": before, "new_str": after}),
		"claude":   append(b.read(path), calls("Edit", object{"file_path": path, "old_string": before, "new_string": after})...),
		"codex":    patch("Update File: "+path, "@@\n"+prefixed("-", before)+prefixed("+", after)),
		"opencode": append(b.read(path), calls("edit", object{"filePath": path, "oldString": before, "newString": after})...),
		"gemini":   calls("replace", object{"file_path": path, "old_string": before, "new_string": after, "instruction": "Replace it."}),
	}[b.agent]
}

func (b toolbox) steps(tasks []script.Task) []action {
	var list []object
	var created []action
	var rows []string
	key := map[string]string{"codex": "step", "opencode": "content", "gemini": "description"}[b.agent]
	for i, task := range tasks {
		id := strconv.Itoa(i + 1)
		list = append(list, object{key: task.Text, "status": task.Status})
		if b.agent == "opencode" {
			list[i]["priority"] = "medium"
		}
		created = append(created, calls("TaskCreate", object{"subject": task.Text, "description": task.Text})...)
		if task.Status != "pending" {
			created = append(created, calls("TaskUpdate", object{"taskId": id, "status": task.Status})...)
		}
		rows = append(rows, "('"+id+"','"+task.Text+"','"+strings.Replace(task.Status, "completed", "done", 1)+"')")
	}
	query := "INSERT OR REPLACE INTO todos (id,title,status) VALUES " + strings.Join(rows, ",")
	return map[string][]action{
		"copilot":  calls("sql", object{"description": "Track the steps", "query": query}),
		"claude":   created,
		"codex":    calls("update_plan", object{"plan": list}),
		"opencode": calls("todowrite", object{"todos": list}),
		"gemini":   calls("write_todos", object{"todos": list}),
	}[b.agent]
}

func (b toolbox) plan(markdown string) []action {
	switch b.agent {
	case "copilot":
		return b.write(planFile.FindString(b.request), markdown)
	case "claude":
		return append(b.write(planFile.FindString(b.request), markdown), calls("ExitPlanMode", object{})...)
	case "codex":
		return []action{says("<proposed_plan>\n" + markdown + "\n</proposed_plan>")}
	case "gemini":
		written := b.write(planFolder.FindString(b.request)+"/plan.md", markdown)
		return append(written, calls("exit_plan_mode", object{"plan_filename": "plan.md"})...)
	}
	return []action{says(markdown)}
}

func (b toolbox) ask(text string, labels []string) []action {
	var options []object
	for _, label := range labels {
		options = append(options, object{"label": label, "description": "Choose " + label})
	}
	question := object{"header": "Question", "question": text, "options": options}
	switch b.agent {
	case "claude":
		question["multiSelect"] = false
		return calls("AskUserQuestion", object{"questions": []object{question}})
	case "codex":
		question["id"] = "answer"
		return calls("request_user_input", object{"questions": []object{question}})
	}
	return []action{says(text)}
}
