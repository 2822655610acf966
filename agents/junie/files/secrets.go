package files

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"reins/internal/secret"
)

const (
	// A shorter plain word would hide ordinary text: a development database's password is often just its name.
	minWordSecret = 16
	// maxSecrets bounds the work done on every piece of text.
	maxSecrets = 200
)

// secrets are the keys seen in a log's environment records. They exist only in memory, so
// that a command that printed one does not put it in a transcript.
type secrets struct {
	secret.Masker
	count int
	// last is the latest list. Junie repeats it after every step.
	last string
}

func (s *secrets) learn(line string) {
	if s.last != "" && strings.Contains(line, s.last) {
		return
	}
	list := gjson.Get(line, "event.agentEvent.env")
	entries := list.Array()
	if len(entries) > 0 {
		s.last = strings.Clone(list.Raw)
	}
	for _, entry := range entries {
		if value := entry.Get("value"); s.count < maxSecrets && isSecret(entry.Get("key").Str, value.Str) {
			if s.Add(strings.Clone(value.Str)) {
				s.count++
			}
			s.Add(strings.Clone(strings.Trim(value.Raw, `"`))) // as this log escapes it
		}
	}
}

func isSecret(name, value string) bool {
	if address, err := url.Parse(value); err == nil && address.User != nil {
		_, hasPassword := address.User.Password()
		return hasPassword
	}
	plainWord := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	// Of the names for a secret, these two also hold a path. So may a key in base64 seem to.
	place := filepath.IsAbs(value) && (name == "PWD" || strings.HasSuffix(name, "CREDENTIALS"))
	return secret.Named(name) && !place && (!plainWord || len(value) >= minWordSecret)
}

// hide masks every key that the reader knows of.
func (r *Reader) hide(text string) string {
	text = r.secrets.Mask(text)
	if r.Mask != nil {
		return r.Mask(text)
	}
	return text
}
