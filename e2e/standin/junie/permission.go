package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// level is the session's brave mode and mode at this moment.
func (t *turn) level() (brave, mode string) {
	state.Lock()
	defer state.Unlock()
	if saved := savedBrave(); on("SHARED_BRAVE") && saved != t.brave {
		t.brave = saved
		t.announceOptions()
	}
	return t.brave, t.mode
}

func (t *turn) commandAsks(command string) bool {
	brave, mode := t.level()
	program, _, _ := strings.Cut(command, " ")
	simple := !strings.ContainsAny(command, ";&|<>`$")
	switch {
	case mode == "plan":
		return true
	case brave == "on", simple && allowlisted(command):
		return false
	}
	return brave == "off" || !simple || !slices.Contains([]string{"ls", "cat", "echo", "pwd", "grep"}, program)
}

// editAsks holds for files outside the project and for build, config and secret files.
func (t *turn) editAsks(path string) bool {
	brave, _ := t.level()
	relative, _ := filepath.Rel(t.dir, t.abs(path))
	guarded := slices.Contains([]string{"Makefile", "package.json", ".env"}, filepath.Base(path))
	return brave != "on" && (guarded || !filepath.IsLocal(relative))
}

func allowlisted(command string) bool {
	data, _ := os.ReadFile(inHome("allowlist.json"))
	for _, rule := range gjson.GetBytes(data, "rules.executables.rules").Array() {
		prefix := cmp.Or(rule.Get("prefix").Str, strings.TrimRight(rule.Get("pattern").Str, "*"))
		if strings.HasPrefix(command, prefix) {
			return rule.Get("action").Str == "allow"
		}
	}
	return false
}

func permissionOption(id, name, kind string) object {
	return object{"optionId": id, "name": name, "kind": kind}
}

func (t *turn) requestPermission(toolCall object, options ...object) string {
	toolCall["status"] = "pending"
	params := object{"sessionId": cmp.Or(t.wireID, t.id), "toolCall": toolCall, "options": options}
	return call(t.ctx, "session/request_permission", params).Get("outcome.optionId").Str
}

// permitted runs the hooks and asks the user if need be. If not permitted, the block has failed.
func (t *turn) permitted(block object, tool string, input object, asks bool) bool {
	verdict := t.runHooks("PreToolUse", tool, object{"tool_name": tool, "tool_input": input})
	switch verdict.decision {
	case "block", "deny":
		block["details"] = "Blocked by a hook: " + verdict.reason
		t.show(block, "FAILED")
		return false
	case "allow", "ask":
		asks = verdict.decision == "ask"
	}
	// A one-shot run approves everything itself.
	if !asks || !flags.acp || t.approved(block) {
		return true
	}
	t.show(block, "REJECTED")
	return false
}

func (t *turn) approved(block object) bool {
	t.event("INPUT_REQUIRED", block)
	options := []object{permissionOption("Yes", "Yes", "allow_once"), permissionOption("No", "No", "reject_once")}
	command, _ := block["command"].(string)
	program, _, _ := strings.Cut(command, " ")
	always := fmt.Sprintf("Always allow (%q)", program+" *")
	if command != "" {
		options = append(options, permissionOption(always, always, "allow_always"))
	}
	answer := t.requestPermission(t.toolCall(gjson.ParseBytes(jsonLine(block))), options...)
	t.log("UserResponseEvent", object{"prompt": answer})
	if answer == always {
		data, _ := os.ReadFile(inHome("allowlist.json"))
		rule := object{"pattern": program + " *", "action": "allow"}
		replaceFile(inHome("allowlist.json"), must(sjson.SetBytes(data, "rules.executables.rules.-1", rule)))
	}
	return answer == "Yes" || answer == always
}
