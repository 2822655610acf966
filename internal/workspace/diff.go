// Package workspace works on the user's folders: paths, diffs and atomic edits.
// Its subpackages hold everything that needs git.
package workspace

import (
	"strings"
	"unicode/utf8"
)

const (
	// contextLines is how many unchanged lines surround a change, as in git.
	contextLines = 3
	// MaxTextBytes is the largest file that is compared or shown as text.
	MaxTextBytes = 8 << 20
	// maxDiffLines and maxDiffBytes keep one diff small enough to send to a phone and draw there.
	maxDiffLines = 3000
	maxDiffBytes = 256 << 10
	// maxLineBytes cuts minified lines, which nobody reads to the end.
	maxLineBytes = 2000
	// sniffBytes is how far git looks for a NUL before it calls a file text.
	sniffBytes = 8000
)

// The kinds of a DiffLine.
const (
	LineSame    = "same"
	LineAdded   = "added"
	LineRemoved = "removed"
)

// Diff is the change to one file, ready to draw.
type Diff struct {
	Path      string `json:"path"`
	Added     int    `json:"added"`
	Removed   int    `json:"removed"`
	Hunks     []Hunk `json:"hunks,omitempty"`
	Created   bool   `json:"created,omitempty"`
	Deleted   bool   `json:"deleted,omitempty"`
	Binary    bool   `json:"binary,omitempty"`
	Truncated bool   `json:"truncated,omitempty" doc:"Too large to show in full: some or all lines are left out."`
}

// Hunk is a run of changed lines with their context.
type Hunk struct {
	Lines []DiffLine `json:"lines" nullable:"false"`
}

// DiffLine is one line of a hunk, without its line ending.
type DiffLine struct {
	Kind      string        `json:"kind" enum:"same,added,removed"`
	Old       int           `json:"old,omitempty" doc:"The line's number before the change, if it had a known one."`
	New       int           `json:"new,omitempty" doc:"The line's number after the change, if it has a known one."`
	Text      string        `json:"text"`
	Segments  []DiffSegment `json:"segments,omitempty" doc:"The text in pieces, where only some words changed."`
	NoNewline bool          `json:"noNewline,omitempty" doc:"The file ends here with no line ending."`
}

// Unified returns the line as a unified diff has it.
func (l DiffLine) Unified() string {
	switch l.Kind {
	case LineSame:
		return " " + l.Text
	case LineAdded:
		return "+" + l.Text
	case LineRemoved:
		return "-" + l.Text
	}
	return l.Text
}

// DiffSegment is a piece of a changed line.
type DiffSegment struct {
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitempty"`
}

// IsBinary reports whether content is not text, by git's rule.
func IsBinary(content string) bool {
	return strings.IndexByte(content[:min(len(content), sniffBytes)], 0) >= 0
}

// Compare returns the difference between two versions of a whole file. It takes
// an empty version to mean that the file does not exist.
func Compare(path, before, after string) Diff {
	diff := Diff{Path: path, Created: before == "" && after != "", Deleted: after == "" && before != ""}
	switch {
	case before == after:
	case IsBinary(before) || IsBinary(after):
		diff.Binary = true
	case max(len(before), len(after)) > MaxTextBytes:
		diff.Truncated = true
	default:
		diff.addHunks(splitLines(before), splitLines(after))
	}
	return diff
}

func splitLines(text string) []string {
	lines := strings.SplitAfter(text, "\n")
	if last := len(lines) - 1; lines[last] == "" {
		return lines[:last]
	}
	return lines
}

func (d *Diff) addHunks(before, after []string) {
	changes := matchLines(before, after)
	out := hunkWriter{diff: d, before: before, after: after}
	for i, change := range changes {
		d.Removed += change.End - change.Start
		d.Added += change.ReplEnd - change.ReplStart
		if d.Truncated {
			continue
		}
		lead := min(contextLines, change.Start)
		if i > 0 && change.Start-changes[i-1].End <= 2*contextLines {
			lead = max(0, change.Start-changes[i-1].End-contextLines)
		} else {
			d.Hunks = append(d.Hunks, Hunk{})
		}
		next := len(before)
		if i+1 < len(changes) {
			next = changes[i+1].Start
		}
		out.write(LineSame, change.Start-lead, change.ReplStart-lead, lead)
		removed := out.write(LineRemoved, change.Start, 0, change.End-change.Start)
		added := out.write(LineAdded, 0, change.ReplStart, change.ReplEnd-change.ReplStart)
		lines := d.Hunks[len(d.Hunks)-1].Lines
		highlight(lines[len(lines)-added-removed:len(lines)-added], lines[len(lines)-added:])
		out.write(LineSame, change.End, change.ReplEnd, min(contextLines, next-change.End))
	}
}

// hunkWriter appends lines to a diff's last hunk until the diff is full.
type hunkWriter struct {
	diff          *Diff
	before, after []string
	lines, bytes  int
}

// write appends count lines from the given indexes, and returns how many fitted.
func (w *hunkWriter) write(kind string, oldAt, newAt, count int) int {
	hunk := &w.diff.Hunks[len(w.diff.Hunks)-1]
	for i := range count {
		if len(hunk.Lines) > 0 && (w.lines >= maxDiffLines || w.bytes >= maxDiffBytes) {
			w.diff.Truncated = true
			return i
		}
		line := DiffLine{Kind: kind}
		var raw string
		if kind != LineAdded {
			line.Old, raw = oldAt+i+1, w.before[oldAt+i]
		}
		if kind != LineRemoved {
			line.New, raw = newAt+i+1, w.after[newAt+i]
		}
		text, ended := strings.CutSuffix(raw, "\n")
		line.Text, line.NoNewline = shorten(strings.TrimSuffix(text, "\r")), !ended && kind != LineSame
		hunk.Lines = append(hunk.Lines, line)
		w.lines++
		w.bytes += len(line.Text)
	}
	return count
}

// shorten copies the text, so that a kept diff does not hold the whole file in memory.
func shorten(text string) string {
	if len(text) <= maxLineBytes {
		return strings.Clone(text)
	}
	end := maxLineBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}
