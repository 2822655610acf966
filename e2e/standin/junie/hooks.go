package main

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

const (
	hookTimeoutSeconds = 10
	hookBlocksExit     = 2
)

type verdict struct{ decision, reason string }

// runHooks runs the hooks for an event whose matcher takes subject. The strictest answer wins.
func (s *session) runHooks(event, subject string, payload object) verdict {
	overACP := slices.Contains([]string{"SessionStart", "PreToolUse", "SessionEnd"}, event)
	if flags.acp && (!overACP || oldBuild() || on("NO_ACP_HOOKS")) {
		return verdict{}
	}
	// Junie gives its home as cwd, not the project.
	payload["hook_event_name"], payload["cwd"] = event, inHome()
	var strictest verdict
	order := []string{"", "allow", "ask", "deny", "block"}
	for _, file := range slices.Concat([]string{inHome("config.json")}, flags.configLocations) {
		data, _ := os.ReadFile(file)
		for _, group := range gjson.GetBytes(data, "hooks."+event).Array() {
			if matches, _ := regexp.MatchString("^(?:"+cmp.Or(group.Get("matcher").Str, ".*")+")$", subject); !matches {
				continue
			}
			for _, hook := range group.Get("hooks").Array() {
				if v := s.runHook(hook, payload); slices.Index(order, v.decision) > slices.Index(order, strictest.decision) {
					strictest = v
				}
			}
		}
	}
	return strictest
}

func (s *session) runHook(hook gjson.Result, payload object) verdict {
	timeout := time.Duration(cmp.Or(hook.Get("timeout").Int(), hookTimeoutSeconds)) * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "sh", "-c", hook.Get("command").Str)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = s.dir, bytes.NewReader(jsonLine(payload)), &stderr, time.Second
	output, err := cmd.Output()
	record(object{"hook": payload, "stdout": string(output), "stderr": stderr.String()})
	switch {
	case cmd.ProcessState.ExitCode() == hookBlocksExit:
		return verdict{"block", stderr.String()}
	case err != nil:
		return verdict{}
	}
	return verdict{gjson.GetBytes(output, "decision").Str, gjson.GetBytes(output, "reason").Str}
}
