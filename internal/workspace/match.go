package workspace

import (
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// position is a line's index in both versions.
type position struct{ before, after int }

// fewEdits is well within what the library finds exactly. It bounds its time by giving up after 100.
const fewEdits = 40

// matchLines returns the runs of lines that differ. If there are many, the texts are first cut at lines
// that both hold exactly once. Their common start and end need no such search.
func matchLines(before, after []string) []lcs.Diff {
	changes, edits := lcs.DiffLines(before, after), 0
	for _, change := range changes {
		edits += change.End - change.Start + change.ReplEnd - change.ReplStart
	}
	if edits <= fewEdits {
		return changes
	}
	changes = nil
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	for same < min(len(before), len(after)) && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	from := position{same, same}
	for _, to := range append(anchors(before[same:], after[same:]), position{len(before) - same, len(after) - same}) {
		to = position{to.before + same, to.after + same}
		if a, b := before[from.before:to.before], after[from.after:to.after]; !slices.Equal(a, b) {
			for _, change := range lcs.DiffLines(a, b) {
				changes = append(changes, lcs.Diff{
					Start: from.before + change.Start, End: from.before + change.End,
					ReplStart: from.after + change.ReplStart, ReplEnd: from.after + change.ReplEnd,
				})
			}
		}
		from = position{to.before + 1, to.after + 1}
	}
	return changes
}

// anchors returns the longest sequence of unique lines that is in order in both versions.
func anchors(before, after []string) []position {
	inBefore, inAfter := uniqueLines(before), uniqueLines(after)
	var shared []position
	for i, line := range before {
		if j, ok := inAfter[line]; ok && j >= 0 && inBefore[line] >= 0 {
			shared = append(shared, position{i, j})
		}
	}
	// Patience sorting: tails[n] ends the best sequence of length n+1.
	var tails []int
	previous := make([]int, len(shared))
	for i, line := range shared {
		n := sort.Search(len(tails), func(k int) bool { return shared[tails[k]].after > line.after })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	if len(tails) == 0 {
		return nil
	}
	found := make([]position, len(tails))
	for n, i := len(tails)-1, tails[len(tails)-1]; n >= 0; n, i = n-1, previous[i] {
		found[n] = shared[i]
	}
	return found
}

// uniqueLines maps each line to its index, or to -1 if it is repeated.
func uniqueLines(lines []string) map[string]int {
	index := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, repeated := index[line]; repeated {
			i = -1
		}
		index[line] = i
	}
	return index
}

// pairWindow is how far ahead a removed line looks for the added line it became.
const pairWindow = 4

// highlight marks the changed words of each removed line that resembles an added one.
func highlight(removed, added []DiffLine) {
	for i := range removed {
		for j := range min(len(added), pairWindow) {
			if markWords(&removed[i], &added[j]) {
				added = added[j+1:]
				break
			}
		}
	}
}

func markWords(removed, added *DiffLine) bool {
	before, after := splitWords(removed.Text), splitWords(added.Text)
	gone, fresh := make([]bool, len(before)), make([]bool, len(after))
	kept := len(removed.Text)
	for _, change := range lcs.DiffLines(before, after) {
		for i := change.Start; i < change.End; i++ {
			gone[i] = true
			kept -= len(before[i])
		}
		for i := change.ReplStart; i < change.ReplEnd; i++ {
			fresh[i] = true
		}
	}
	// When most of both lines changed, highlights are only noise.
	if kept == 0 || 2*kept < min(len(removed.Text), len(added.Text)) {
		return false
	}
	removed.Segments, added.Segments = segments(before, gone), segments(after, fresh)
	return true
}

// splitWords cuts text into runs of letters and digits, and single other characters.
func splitWords(text string) []string {
	var words []string
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	start := 0
	for i, r := range text {
		if last, _ := utf8.DecodeLastRuneInString(text[:i]); i > 0 && (!inWord(r) || !inWord(last)) {
			words, start = append(words, text[start:i]), i
		}
	}
	return append(words, text[start:])
}

func segments(words []string, changed []bool) []DiffSegment {
	var joined []DiffSegment
	for i, word := range words {
		if i > 0 && changed[i] == changed[i-1] {
			joined[len(joined)-1].Text += word
		} else {
			joined = append(joined, DiffSegment{Text: word, Changed: changed[i]})
		}
	}
	return joined
}
