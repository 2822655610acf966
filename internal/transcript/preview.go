package transcript

import (
	"strings"

	"reins/internal/workspace"
)

// What a page carries of a tool: about a screenful, so that a tab opens at once on a slow link.
const (
	previewBytes     = 2 << 10
	previewDiffBytes = 8 << 10
	previewDiffFiles = 20
)

// Preview returns the item as a page carries it. A request that awaits an answer is
// never cut: the user must see all that they allow.
func (item Item) Preview() Item {
	if item.Status == Pending && item.Kind != Tool {
		return item
	}
	return item.Summary()
}

// Summary returns the item with long output and diffs cut short, whatever its status.
func (item Item) Summary() Item {
	if len(item.Output) > previewBytes {
		item.Output, item.Clipped = Tail(item.Output, previewBytes), true
	}
	if len(item.Input) > previewBytes {
		item.Input, item.Clipped = Head(item.Input, previewBytes), true
	}
	if diffs, cut := previewDiffs(item.Diffs); cut {
		item.Diffs, item.Clipped = diffs, true
	}
	return item
}

func previewDiffs(diffs []workspace.Diff) (kept []workspace.Diff, cut bool) {
	room := previewDiffBytes
	for _, diff := range diffs[:min(len(diffs), previewDiffFiles)] {
		hunks := diff.Hunks
		diff.Hunks = []workspace.Hunk{}
		for _, hunk := range hunks {
			lines := 0
			for ; lines < len(hunk.Lines); lines++ {
				const numbersAndKeys = 40
				if room -= len(hunk.Lines[lines].Text) + numbersAndKeys; room < 0 {
					break
				}
			}
			if hunk.Lines = hunk.Lines[:lines]; lines > 0 {
				diff.Hunks = append(diff.Hunks, hunk)
			}
		}
		kept = append(kept, diff)
	}
	return kept, room < 0 || len(kept) < len(diffs)
}

// Head returns at most the first n bytes of text, without splitting a character.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(strings.Clone(text[:n]), "")
}

// Tail returns at most the last n bytes of text, without splitting a character.
func Tail(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(strings.Clone(text[len(text)-n:]), "")
}
