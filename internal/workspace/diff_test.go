package workspace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"reins/internal/workspace"
)

// sketch draws a diff's changed lines, with changed words in brackets.
func sketch(diff workspace.Diff) []string {
	var drawn []string
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			text := line.Text
			if line.Segments != nil {
				text = ""
			}
			for _, segment := range line.Segments {
				if segment.Changed {
					segment.Text = "[" + segment.Text + "]"
				}
				text += segment.Text
			}
			switch line.Kind {
			case workspace.LineRemoved:
				drawn = append(drawn, fmt.Sprintf("-%d %s", line.Old, text))
			case workspace.LineAdded:
				drawn = append(drawn, fmt.Sprintf("+%d %s", line.New, text))
			}
		}
	}
	return drawn
}

func TestCompareHighlightsChangedWords(t *testing.T) {
	diff := workspace.Compare("a", "one\r\nreturn café + 1\r\nold\r\n", "one\r\n// why\r\nreturn thé + 1\r\nnew\r\n")
	require.Equal(t, []string{"-2 return [café] + 1", "-3 old", "+2 // why", "+3 return [thé] + 1", "+4 new"}, sketch(diff))
	require.Equal(t, []int{3, 2}, []int{diff.Added, diff.Removed})
}

func TestCompareMarks(t *testing.T) {
	require.True(t, workspace.Compare("a", "", "x\n").Created)
	require.True(t, workspace.Compare("a", "x\n", "").Deleted)
	require.Equal(t, workspace.Diff{Path: "a", Binary: true}, workspace.Compare("a", "x", "\x00"))
	require.True(t, workspace.Compare("a", "x\n", "x").Hunks[0].Lines[1].NoNewline)
}

func TestHunksTurnOneVersionIntoTheOther(t *testing.T) {
	lines := rapid.SliceOfN(rapid.StringMatching(`[a-h]`), 0, 60)
	join := func(lines []string) string { return strings.Join(append(lines[:len(lines):len(lines)], ""), "\n") }
	rapid.Check(t, func(t *rapid.T) {
		before, middle := lines.Draw(t, "before"), lines.Draw(t, "middle")
		after := lines.Draw(t, "after")
		before, after = append(append(before, middle...), "x"), append(append(after, middle...), "y")
		var rebuilt []string
		next := 0
		for _, hunk := range workspace.Compare("a", join(before), join(after)).Hunks {
			for _, line := range hunk.Lines {
				if line.Old > 0 {
					require.Equal(t, before[line.Old-1], line.Text)
					rebuilt, next = append(rebuilt, before[next:line.Old-1]...), line.Old
				}
				if line.New > 0 {
					rebuilt = append(rebuilt, line.Text)
					require.Len(t, rebuilt, line.New)
				}
			}
		}
		require.Equal(t, after, append(rebuilt, before[next:]...))
	})
}

func TestManyScatteredEditsAreCountedExactly(t *testing.T) {
	var before, after strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&before, i)
		if i%50 == 0 {
			after.WriteString("changed ")
		}
		fmt.Fprintln(&after, i)
	}
	diff := workspace.Compare("a", before.String(), after.String())
	require.Equal(t, []int{2000, 2000}, []int{diff.Added, diff.Removed})
	require.True(t, diff.Truncated)
}

func TestCompareEditPlacesAFragment(t *testing.T) {
	replaced := []string{"-2 say [hello] now", "+2 say [goodbye] now"}
	for name, c := range map[string]struct {
		onDisk, oldText, newText string
		want                     []string
	}{
		"before the edit":  {"a\nsay hello now\n", "hello", "goodbye", replaced},
		"after the edit":   {"a\nsay goodbye now\n", "hello", "goodbye", replaced},
		"the whole file":   {"a\nsay goodbye now\n", "a\nsay hello now\n", "a\nsay goodbye now\n", replaced},
		"a CRLF file":      {"a\r\nsay hello now\r\nz\r\n", "hello now\nz", "goodbye now\nz", replaced},
		"after an append":  {"a\nb\nc\n", "b\n", "b\nc\n", []string{"+3 c"}},
		"before a removal": {"a\nb\nc\n", "b\n", "", []string{"-2 b"}},
		"after a removal":  {"a\nc\n", "b\n", "", []string{"-0 b"}},
		"in two places":    {"x\nx\n", "x", "y", []string{"-0 x", "+0 y"}},
	} {
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(path, []byte(c.onDisk), 0o600))
		diff := workspace.CompareEdit(path, c.oldText, c.newText)
		require.Equal(t, c.want, sketch(diff), name)
		require.False(t, diff.Deleted || diff.Created, name)
	}
}
