package ide

import (
	"cmp"
	"fmt"
	"strings"

	"reins/internal/workspace"
)

// parsePatch reads a unified diff. The IDE keeps a task's changes in no other form.
func parsePatch(patch string) (diffs []workspace.Diff) {
	lines := strings.Split(strings.ReplaceAll(patch, "\r\n", "\n"), "\n")
	var before, after int
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if i+2 < len(lines) && strings.HasPrefix(line, "--- ") && strings.HasPrefix(lines[i+1], "+++ ") && strings.HasPrefix(lines[i+2], "@@") {
			from, to := patchPath(line), patchPath(lines[i+1])
			diffs = append(diffs, workspace.Diff{Path: cmp.Or(to, from), Created: from == "", Deleted: to == ""})
			i++
			continue
		}
		if len(diffs) == 0 || line == "" {
			continue
		}
		diff, entry := &diffs[len(diffs)-1], workspace.DiffLine{Text: line[1:]}
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d", &before) // without numbers the lines are still shown
			_, _ = fmt.Sscanf(line[strings.IndexByte(line, '+')+1:], "%d", &after)
			diff.Hunks = append(diff.Hunks, workspace.Hunk{Lines: []workspace.DiffLine{}})
			continue
		case '+':
			entry.Kind, entry.New = workspace.LineAdded, after
			after, diff.Added = after+1, diff.Added+1
		case '-':
			entry.Kind, entry.Old = workspace.LineRemoved, before
			before, diff.Removed = before+1, diff.Removed+1
		case ' ':
			entry.Kind, entry.Old, entry.New = workspace.LineSame, before, after
			before, after = before+1, after+1
		default:
			continue
		}
		hunk := &diff.Hunks[len(diff.Hunks)-1]
		hunk.Lines = append(hunk.Lines, entry)
	}
	return diffs
}

// patchPath returns the path of a "--- a/path" or "+++ b/path" line, or "" where there is no file.
func patchPath(line string) string {
	path, _, _ := strings.Cut(line[len("--- "):], "\t")
	if path == "/dev/null" {
		return ""
	}
	if strings.HasPrefix(path, "a/") || strings.HasPrefix(path, "b/") {
		return path[len("a/"):]
	}
	return path
}
