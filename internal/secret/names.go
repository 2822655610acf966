package secret

import (
	"slices"
	"strings"
	"unicode"
)

// Named reports whether a variable, header, flag or key is called like a secret, and not like the place of one.
func Named(name string) bool {
	words := wordsOf(name)
	whole := strings.Join(words, "")
	if endsIn(whole, "file", "path", "dir", "sock") || endsIn(whole, "url") && !strings.Contains(whole, "secret") {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "keys", "pat", "pwd", "pass", "auth", "dsn", "sig", "signature":
			return true
		case "monkey", "hotkey", "turkey", "secretary":
			return false
		}
		return strings.Contains(word, "secret") || strings.Contains(word, "passw") ||
			endsIn(word, "key", "token", "passphrase", "credential", "credentials", "authorization", "cookie")
	})
}

func endsIn(text string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}

// wordsOf splits a name in any style, such as API_KEY, api-key or apiKey, into lower-case words.
func wordsOf(name string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range name {
		if unicode.IsLower(before) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		before = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
