// Package plain makes other people's text safe for places that have no escaping
// of their own, such as a menu, a notification or a cell of a terminal's table.
package plain

import (
	"strings"
	"unicode"
)

// Line returns text as one line of at most limit characters, with a space in place
// of control, invisible and direction-changing ones.
func Line(text string, limit int) string {
	// Enough for any real text, so that a huge one costs no more than a short one.
	text = strings.ToValidUTF8(text[:min(len(text), limit*16)], "")
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	return string(line)
}
