// Package secret tells secrets by their names, and keeps known ones out of text, also when it arrives in pieces.
package secret

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// Masked stands where a secret was.
	Masked = "[key hidden]"
	// minLength leaves out placeholders such as "dummy" or "ollama", which would mangle ordinary text.
	minLength = 8
)

// Masker hides the secrets it has been given. The zero value knows none, and neither does nil.
type Masker struct {
	adding sync.Mutex
	sieve  atomic.Pointer[sieve]
}

// Add makes a secret known for good: a key that was removed may still be valid. It reports whether it is new.
func (m *Masker) Add(value string) bool {
	if len(value) < minLength || slices.Contains(m.known(), value) {
		return false
	}
	quoted, _ := json.Marshal(value)
	m.adding.Lock()
	defer m.adding.Unlock()
	values := append(slices.Clone(m.known()), value, string(quoted[1:len(quoted)-1]))
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	m.sieve.Store(newSieve(slices.Compact(values)))
	return true
}

func (m *Masker) known() []string {
	if m == nil || m.sieve.Load() == nil {
		return nil
	}
	return m.sieve.Load().values
}

// Mask returns text with every secret replaced.
func (m *Masker) Mask(text string) string {
	if m.known() == nil || !m.sieve.Load().finds(text) {
		return text
	}
	for _, value := range m.known() {
		text = strings.ReplaceAll(text, value, Masked)
	}
	return text
}

// Split masks text that may go on. It holds back the end if that could be the start of a secret;
// put it in front of the next piece.
func (m *Masker) Split(text string) (safe, held string) {
	text = m.Mask(text)
	cut := len(text)
	for _, value := range m.known() {
		for start := max(0, len(text)-len(value)+1); start < cut; start++ {
			if strings.HasPrefix(value, text[start:]) {
				cut = start
			}
		}
	}
	return text[:cut], text[cut:]
}
