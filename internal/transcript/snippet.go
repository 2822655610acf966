package transcript

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A snippet is about three lines on a phone.
const snippetLead, snippetBytes = 40, 130

// lowerInPlace lowers the case of text without moving any byte.
func lowerInPlace(text string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, text)
}

// needlesIn returns each word of the query as typed where the text has it so, and otherwise in pieces.
func needlesIn(lowered, query string) (needles []string) {
	for word := range strings.FieldsSeq(query) {
		if len(tokensOf(word)) == 0 {
			continue
		}
		for _, pieces := range [][]string{{word}, tokensOf(word), tokensOf(splitHumps(word))} {
			if strings.Contains(lowered, lowerInPlace(pieces[0])) {
				needles = append(needles, strings.Fields(lowerInPlace(strings.Join(pieces, " ")))...)
				break
			}
		}
	}
	return needles
}

func snippet(text, query string) []Span {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
	lowered := lowerInPlace(text)
	needles := needlesIn(lowered, query)
	start := 0
	if len(needles) > 0 {
		longest := slices.MaxFunc(needles, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		start = max(0, strings.Index(lowered, longest)-snippetLead)
	}
	for start > 0 && !utf8.RuneStart(text[start]) {
		start--
	}
	spans := []Span{}
	write := func(piece string, match bool) {
		if last := len(spans) - 1; last >= 0 && spans[last].Match == match {
			spans[last].Text += piece
		} else {
			spans = append(spans, Span{piece, match})
		}
	}
	if start > 0 {
		write("…", false)
	}
	at := start
	for at < min(len(text), start+snippetBytes) {
		_, size := utf8.DecodeRuneInString(text[at:])
		found := slices.IndexFunc(needles, func(needle string) bool { return strings.HasPrefix(lowered[at:], needle) })
		if found >= 0 {
			size = len(needles[found])
		}
		write(text[at:at+size], found >= 0)
		at += size
	}
	if at < len(text) {
		write("…", false)
	}
	return spans
}
