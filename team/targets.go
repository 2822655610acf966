package team

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/agents"
	"reins/internal/shell"
	"reins/internal/transcript"
	"reins/internal/workspace"
	"reins/team/ledger"
)

// Written returns the files that a command line plainly writes, as it names them.
func Written(command string) []string {
	line, _ := shell.Parse(command) // what does not parse writes nothing that can be named
	if slices.ContainsFunc(line.Commands, func(c shell.Command) bool { return len(c.Args) > 0 && c.Args[0] == "apply_patch" }) {
		return append(line.Writes, Patched(command)...)
	}
	return line.Writes
}

// Patched returns the files that a patch for the apply_patch tool changes.
func Patched(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, heading := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, found := strings.CutPrefix(line, heading); found {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// changedBy returns what a tool call in dir changes.
func changedBy(dir string, call agents.Permission) []ledger.Target {
	switch {
	case call.Command != "":
		return targetsOf(located(dir, call.Dir), Written(call.Command))
	case call.Action == transcript.Edit, call.Action == transcript.Delete, call.Action == transcript.Move:
		return targetsOf(dir, call.Paths)
	}
	return nil
}

// targetsOf resolves paths from dir, so that a file has one name however it is spelled or linked.
func targetsOf(dir string, paths []string) (targets []ledger.Target) {
	for _, path := range paths {
		if path == "" {
			continue
		}
		path = located(dir, path)
		resolved, err := workspace.Resolve(path)
		if err != nil { // a tool may tidy a path that the system would refuse
			resolved = filepath.Clean(path)
		}
		info, err := os.Stat(resolved)
		targets = append(targets, ledger.Target{Path: resolved, Folder: err == nil && info.IsDir()})
	}
	return targets
}

// located does not clean the path, since "link/.." is not where the link is.
func located(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}
