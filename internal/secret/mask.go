// Package secret tells secrets by their names, and keeps known ones out of text, also when it arrives in pieces.
package secret

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

const (
	// Masked stands where a secret was.
	Masked = "[key hidden]"
	// minLength leaves out placeholders such as "dummy" or "ollama", which would mangle ordinary text.
	minLength = 8
)

// Masker hides the secrets it has been given. The zero value knows none, and neither does nil.
type Masker struct {
	mu     sync.RWMutex
	values []string // longest first, as one may contain another; replaced whole, never changed
}

// Add makes a secret known for good: a key that was removed may still be valid. It reports whether it is new.
func (m *Masker) Add(value string) bool {
	if len(value) < minLength || slices.Contains(m.known(), value) {
		return false
	}
	quoted, _ := json.Marshal(value)
	m.mu.Lock()
	defer m.mu.Unlock()
	values := append(slices.Clone(m.values), value, string(quoted[1:len(quoted)-1]))
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	m.values = slices.Compact(values)
	return true
}

func (m *Masker) known() []string {
	if m == nil {
		return nil
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.values
}

// Mask returns text with every secret replaced.
func (m *Masker) Mask(text string) string {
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
