// Package policy decides which of an agent's permission requests a tab's level
// answers for the user. Whatever it cannot be sure of, it leaves to the user.
package policy

import (
	"runtime"
	"slices"

	"reins/agents"
	"reins/internal/shell"
	"reins/internal/transcript"
)

// Verdict is what becomes of a request.
type Verdict int

// The verdicts. The zero value asks the user.
const (
	Ask Verdict = iota
	Allow
	Deny
)

// Decide answers a tool's request in the project at dir. If agentJudges, the agent has an
// Auto of its own, and what it asks there is meant for the user.
func Decide(level agents.Level, plan, agentJudges bool, dir string, request agents.Permission) Verdict {
	action := request.Action
	edits := action == transcript.Edit || action == transcript.Delete || action == transcript.Move
	if request.Command != "" {
		// Some agents label a command by what they think it does.
		action = transcript.Execute
	}
	looks := action == transcript.Read || action == transcript.Search || action == transcript.Fetch
	switch {
	case plan && edits:
		return Deny
	case plan && !looks:
		// An unknown tool can change as much as a command can.
		return Ask
	case level == agents.Full:
		return Allow
	case level == agents.Auto && !agentJudges && harmless(dir, action, request):
		return Allow
	}
	return Ask
}

func harmless(dir string, action transcript.Action, request agents.Permission) bool {
	p, ok := openProject(dir)
	if !ok || request.Dir != "" && !p.isRoot(request.Dir) {
		return false
	}
	reach := shell.Named
	if action == transcript.Search {
		reach = shell.All
	}
	if slices.ContainsFunc(request.Paths, func(path string) bool { return !p.mayTouch(path, reach) }) {
		return false
	}
	switch action {
	case transcript.Read, transcript.Search, transcript.Edit:
		return len(request.Paths) > 0
	case transcript.Execute:
		// On Windows agents use PowerShell, where the same words mean other things.
		return runtime.GOOS != "windows" && p.mayRun(request.Command)
	default:
		return false
	}
}

func (p project) mayRun(command string) bool {
	line, err := shell.Parse(command)
	if err != nil || !line.ReadOnly {
		return false
	}
	// An agent's shell may keep its folder, and the next command is judged from the project's.
	if slices.ContainsFunc(line.Commands, func(c shell.Command) bool { return c.Dir != "" && !p.isRoot(c.Dir) }) {
		return false
	}
	return !slices.ContainsFunc(line.Reads, func(read shell.Read) bool { return !p.mayRead(read) })
}
