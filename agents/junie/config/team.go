package config

// TeamHookCommand is the part of a command that marks it as Reins's hook. The event follows.
const TeamHookCommand = " hook --tool junie --event "

// HookGroup is one entry of an event's list in a config file.
type HookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []HookCommand `json:"hooks"`
}

// HookCommand is what a HookGroup runs. Its timeout is in seconds.
type HookCommand struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// TeamEvents are the events that Reins's hook takes, in the order of a session.
func TeamEvents() []string {
	return []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "SessionEnd"}
}

// TeamHook returns the entry that runs Reins's hook at an event. program is as a shell would take it.
func TeamHook(program, event string) HookGroup {
	// Both sh and cmd take the "|| exit 0". It covers a missing program, and exit code 2, with which Junie would block the tool.
	hook := HookCommand{Type: "command", Command: program + TeamHookCommand + event + " || exit 0", Timeout: 5}
	var matcher string
	switch event {
	case "PreToolUse":
		matcher = "Bash|Write|Edit|apply_patch"
	case "Stop":
		hook.Timeout = 10
	case "SessionEnd":
		hook.Timeout = 2
	}
	return HookGroup{Matcher: matcher, Hooks: []HookCommand{hook}}
}
