package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// CompareEdit returns the diff of an agent's edit, whose texts may be the whole file or only
// the replaced fragment. It looks for the fragment in the file at path, which may be read
// before or after the edit. If the place is not certain, the lines have no numbers.
func CompareEdit(path, oldText, newText string) Diff {
	onDisk, exists := readText(path)
	if oldText == "" || onDisk == oldText || onDisk == newText || !exists && newText == "" {
		diff := Compare(path, oldText, newText)
		diff.Deleted = diff.Deleted && !exists
		return diff
	}
	if !strings.Contains(oldText+newText, "\r") {
		onDisk = strings.ReplaceAll(onDisk, "\r\n", "\n")
	}
	olds, news := strings.Count(onDisk, oldText), strings.Count(onDisk, newText)
	switch {
	case news == 1 && newText != "" && (olds == 0 || strings.Contains(newText, oldText)):
		return Compare(path, strings.Replace(onDisk, newText, oldText, 1), onDisk)
	case olds == 1:
		return Compare(path, onDisk, strings.Replace(onDisk, oldText, newText, 1))
	}
	diff := Compare(path, wholeLines(oldText), wholeLines(newText))
	diff.Deleted = false
	for _, hunk := range diff.Hunks {
		for i := range hunk.Lines {
			hunk.Lines[i].Old, hunk.Lines[i].New = 0, 0
		}
	}
	return diff
}

func wholeLines(fragment string) string {
	if fragment == "" {
		return ""
	}
	return strings.TrimSuffix(fragment, "\n") + "\n"
}

// readText reads only a regular file of a sane size: opening a pipe would block.
func readText(path string) (text string, exists bool) {
	info, err := os.Stat(path)
	if err != nil || !filepath.IsAbs(path) {
		return "", false
	}
	if !info.Mode().IsRegular() || info.Size() > MaxTextBytes {
		return "", true
	}
	content, err := os.ReadFile(path)
	return string(content), err == nil
}
