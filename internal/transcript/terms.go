package transcript

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"reins/internal/workspace"
)

const (
	// indexedBytes is how much of each end of a long field is searchable. The middle of a huge
	// build log is not worth the time it takes to index.
	indexedBytes = 128 << 10
	// minPrefix keeps a word of one or two letters from matching much of the vocabulary.
	minPrefix = 3
)

// searchText returns what a search looks through in an item.
func (item Item) searchText() string {
	var text strings.Builder
	add := func(part string) {
		if len(part) > 2*indexedBytes {
			part = Head(part, indexedBytes) + "\n" + Tail(part, indexedBytes)
		}
		if part != "" {
			text.WriteString(part)
			text.WriteByte('\n')
		}
	}
	if item.Command != item.Title {
		add(item.Command)
	}
	for _, part := range []string{item.Title, item.Text, item.Answer, item.Input, withoutColours(item.Output)} {
		add(part)
	}
	for _, diff := range item.Diffs {
		add(diff.Path)
		for _, hunk := range diff.Hunks {
			for _, line := range hunk.Lines {
				if line.Kind != workspace.LineSame {
					add(line.Text)
				}
			}
		}
	}
	return text.String()
}

// withoutColours drops terminal control sequences, whose last letter would join the next word.
func withoutColours(output string) string {
	parts := strings.Split(output, "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = parts[i][strings.IndexFunc(parts[i], unicode.IsLetter)+1:]
	}
	return strings.Join(parts, "")
}

// indexTerms prepares text for SQLite's tokenizer, which splits only at spaces and punctuation.
// The parts of camelCase words are added at the end, so that GitHub is found by github and by hub.
func indexTerms(text string) string {
	var parts strings.Builder
	for i := 1; i < len(text); i++ {
		if !isHump(text, i) {
			continue
		}
		start := i
		for start > 0 && isASCIIWord(text[start-1]) {
			start--
		}
		for i < len(text) && isASCIIWord(text[i]) {
			i++
		}
		parts.WriteByte(' ')
		parts.WriteString(splitHumps(text[start:i]))
	}
	return spaceIdeographs(text) + parts.String()
}

func isUpper(c byte) bool     { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool     { return 'a' <= c && c <= 'z' }
func isASCIIWord(c byte) bool { return isLower(c) || isUpper(c) || '0' <= c && c <= '9' }

// isHump reports whether a new word starts inside an identifier at i, as in parse|HTTP|Reply.
func isHump(text string, i int) bool {
	return isUpper(text[i]) && isASCIIWord(text[i-1]) && (isLower(text[i-1]) || i+1 < len(text) && isLower(text[i+1]))
}

func splitHumps(word string) string {
	split := make([]byte, 0, 2*len(word))
	for i := range len(word) {
		if i > 0 && isHump(word, i) {
			split = append(split, ' ')
		}
		split = append(split, word[i])
	}
	return string(split)
}

// isIdeograph covers the scripts that are written without spaces between words.
func isIdeograph(r rune) bool {
	const first = 0x2E80
	return r >= first && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

// spaceIdeographs makes each such character a word, so that any run of them is found as a phrase.
func spaceIdeographs(text string) string {
	if !strings.ContainsFunc(text, isIdeograph) {
		return text
	}
	var spaced strings.Builder
	for _, r := range text {
		if isIdeograph(r) {
			spaced.WriteByte(' ')
			spaced.WriteRune(r)
			r = ' '
		}
		spaced.WriteRune(r)
	}
	return spaced.String()
}

// tokensOf returns the letters and digits of a query's word. Nothing that FTS5 reads as syntax is left.
func tokensOf(word string) []string {
	return strings.FieldsFunc(word, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
}

// matchExpression asks for items that hold every word of a query, or is empty if it has none.
func matchExpression(query string) string {
	var words []string
	for word := range strings.FieldsSeq(query) {
		whole := phrase(word)
		if split := phrase(splitHumps(word)); split != whole {
			words = append(words, "("+whole+" OR "+split+")")
		} else if whole != "" {
			words = append(words, whole)
		}
	}
	return strings.Join(words, " AND ")
}

func phrase(word string) string {
	tokens := tokensOf(spaceIdeographs(word))
	if len(tokens) == 0 {
		return ""
	}
	quoted := `"` + strings.Join(tokens, " ") + `"`
	if utf8.RuneCountInString(tokens[len(tokens)-1]) >= minPrefix {
		quoted += "*"
	}
	return quoted
}
