package files

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const (
	hidden = "[hidden]"
	// Shorter values, and plain words below minWordSecret, would hide ordinary text: a
	// development database's password is often just its name.
	minSecret     = 8
	minWordSecret = 16
	// maxSecrets bounds the work done on every piece of text.
	maxSecrets = 200
)

// secrets are the keys seen in a log's environment records. They exist only in memory, so
// that a command that printed one does not put it in a transcript.
type secrets struct {
	values []string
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
		if value := entry.Get("value"); isSecret(entry.Get("key").Str, value.Str) {
			escaped, _ := json.Marshal(value.Str) // a string always encodes
			s.add(value.Str, strings.Trim(value.Raw, `"`), strings.Trim(string(escaped), `"`))
		}
	}
}

func (s *secrets) add(values ...string) {
	for _, value := range values {
		if len(s.values) < maxSecrets && !slices.Contains(s.values, value) {
			s.values = append(s.values, strings.Clone(value))
		}
	}
	// Longest first, or a key that starts another would leave the other's end showing.
	slices.SortFunc(s.values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

func isSecret(name, value string) bool {
	if address, err := url.Parse(value); err == nil && address.User != nil {
		_, hasPassword := address.User.Password()
		return hasPassword
	}
	plainWord := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(value) < minSecret || plainWord && len(value) < minWordSecret {
		return false
	}
	words := strings.Split(strings.ToUpper(name), "_")
	if last := words[len(words)-1]; filepath.IsAbs(value) && slices.Contains([]string{"FILE", "PATH", "DIR", "CREDENTIALS"}, last) {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return word == "PAT" || word == "PASS" || strings.HasSuffix(word, "KEY") || strings.HasSuffix(word, "TOKEN") ||
			strings.Contains(word, "SECRET") || strings.Contains(word, "PASSW") || strings.HasPrefix(word, "CREDENTIAL")
	})
}

// hasEnvironment looks for the rare letter first, since quotes are everywhere in JSON.
func hasEnvironment(line string) bool {
	return strings.Contains(line, `v":`) && strings.Contains(line, `"env":`)
}

// hide masks every key that the reader knows of.
func (r *Reader) hide(text string) string {
	if len(text) < minSecret {
		return text
	}
	for _, secret := range r.secrets.values {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	if r.Mask != nil {
		return r.Mask(text)
	}
	return text
}

// WithoutEnvironment returns a JSON document less every member, at any depth, that is named like
// an environment. It returns "" for anything that is not JSON.
func WithoutEnvironment(document string) string {
	if !gjson.Valid(document) {
		return ""
	}
	var kept strings.Builder
	copyWithoutEnvironment(&kept, gjson.Parse(document))
	return kept.String()
}

func copyWithoutEnvironment(kept *strings.Builder, value gjson.Result) {
	if value.Type != gjson.JSON || !strings.Contains(value.Raw, `"env`) && !strings.Contains(value.Raw, `Env`) {
		kept.WriteString(value.Raw)
		return
	}
	brackets, separator := "[]", ""
	if value.IsObject() {
		brackets = "{}"
	}
	kept.WriteByte(brackets[0])
	value.ForEach(func(key, inner gjson.Result) bool {
		if !strings.HasPrefix(key.Str, "env") && !strings.Contains(key.Str, "Env") {
			kept.WriteString(separator)
			if separator = ","; value.IsObject() {
				kept.WriteString(key.Raw + ":")
			}
			copyWithoutEnvironment(kept, inner)
		}
		return true
	})
	kept.WriteByte(brackets[1])
}
