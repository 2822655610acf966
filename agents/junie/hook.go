package junie

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"reins/agents"
	"reins/agents/junie/config"
	"reins/internal/workspace"
)

const (
	hookFile = "junie-hooks.json"
	// programVariable holds the hook's path, which then needs no quoting for either shell.
	programVariable = "REINS_PROGRAM"
	configFlag      = "--config-location"
)

// withHook has Junie, which edits without asking, call the launch's hook before each edit.
func withHook(launch agents.Launch) (agents.Launch, error) {
	if launch.Hook == nil {
		return launch, nil
	}
	program := `"$` + programVariable + `"`
	if runtime.GOOS == "windows" {
		program = `call "%` + programVariable + `%"` // cmd /c strips the quotes of a line that begins with one
	}
	hooks := map[string][]config.HookGroup{}
	// SessionStart shows whether this build runs hooks at all.
	for _, event := range []string{"SessionStart", "PreToolUse"} {
		hooks[event] = []config.HookGroup{config.TeamHook(program, event)}
	}
	content, err := json.Marshal(map[string]any{"hooks": hooks})
	path := filepath.Join(launch.Hook.Dir, hookFile)
	if saved, _ := os.ReadFile(path); err == nil && !bytes.Equal(saved, content) {
		err = workspace.WriteFile(path, content, 0o600)
	}
	if err != nil {
		return launch, fmt.Errorf("cannot write Junie's hook to %s: %w", path, err)
	}
	var locations []string
	// The flag would override the user's own locations in the variable.
	if !slices.ContainsFunc(launch.Args, func(arg string) bool { return strings.HasPrefix(arg, configFlag) }) {
		locations = filepath.SplitList(launch.Env.Get("JUNIE_CONFIG_LOCATION"))
	}
	for _, location := range append(locations, path) {
		if location != "" {
			launch.Args = append(slices.Clip(launch.Args), configFlag+"="+location)
		}
	}
	launch.Env = launch.Env.With(programVariable + "=" + launch.Hook.Program)
	return launch, nil
}
