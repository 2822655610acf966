// Package settings keeps the workstation's settings, and small facts that Reins
// remembers between runs.
package settings

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"reins/internal/fault"
	"reins/internal/store"
)

// Remembered facts share the table with settings, under a prefix that no setting has.
const factPrefix = "~"

// Definition describes one setting that users can change.
type Definition struct {
	Key     string   `json:"key"`
	Help    string   `json:"help"`
	Default string   `json:"default"`
	Choices []string `json:"choices,omitempty"`
	// Check refuses a value that Choices cannot describe. Optional.
	Check func(value string) error `json:"-"`
	// Changed is called after a new value is saved. Optional.
	Changed func(value string) `json:"-"`
}

// Setting is a definition with its present value.
type Setting struct {
	Definition
	Value string `json:"value"`
}

// Settings is the saved values, cached in memory.
type Settings struct {
	db *store.DB

	saving      sync.Mutex // keeps the cache in the order of the writes
	mu          sync.RWMutex
	definitions map[string]Definition
	values      map[string]string
}

// Open reads the saved values.
func Open(ctx context.Context, db *store.DB) (*Settings, error) {
	s := &Settings{db: db, definitions: map[string]Definition{}, values: map[string]string{}}
	return s, store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		var key, value string
		err := rows.Scan(&key, &value)
		s.values[key] = value
		return true, err
	}, "SELECT key, value FROM settings")
}

// Define makes a setting known. Its owner calls this at start-up.
func (s *Settings) Define(definition Definition) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.definitions[definition.Key] = definition
}

// Get returns a setting's value, or its default.
func (s *Settings) Get(key string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if value, ok := s.values[key]; ok {
		return value
	}
	return s.definitions[key].Default
}

// Find returns one setting, or a fault if there is none of that name.
func (s *Settings) Find(key string) (Setting, error) {
	s.mu.RLock()
	definition, ok := s.definitions[key]
	s.mu.RUnlock()
	if !ok {
		return Setting{}, fault.NotFound("there is no setting %q; `reins config list` shows them all", key)
	}
	return Setting{definition, s.Get(key)}, nil
}

// List returns every setting, by key.
func (s *Settings) List() []Setting {
	s.mu.RLock()
	definitions := slices.Collect(maps.Values(s.definitions))
	s.mu.RUnlock()
	list := make([]Setting, len(definitions))
	for i, definition := range definitions {
		list[i] = Setting{definition, s.Get(definition.Key)}
	}
	slices.SortFunc(list, func(a, b Setting) int { return strings.Compare(a.Key, b.Key) })
	return list
}

// Set checks a value and saves it.
func (s *Settings) Set(key, value string) error {
	setting, err := s.Find(key)
	if err != nil {
		return err
	}
	value = strings.TrimSpace(value)
	if len(setting.Choices) > 0 && !slices.Contains(setting.Choices, value) {
		return fault.Invalid("%s cannot be %q; use one of: %s", key, value, strings.Join(setting.Choices, ", "))
	}
	if setting.Check != nil {
		if err := setting.Check(value); err != nil {
			return fault.Invalid("%s cannot be %q: %w", key, value, err)
		}
	}
	if err := s.save(key, value); err != nil {
		return err
	}
	if setting.Changed != nil && value != setting.Value {
		setting.Changed(value)
	}
	return nil
}

// Remember saves a fact as JSON.
func (s *Settings) Remember(name string, fact any) error {
	encoded, err := json.Marshal(fact)
	if err != nil {
		return err
	}
	return s.save(factPrefix+name, string(encoded))
}

// Recall returns a remembered fact, or the zero value.
func Recall[T any](s *Settings, name string) T {
	var fact T
	_ = json.Unmarshal([]byte(s.Get(factPrefix+name)), &fact) // fails only if nothing was remembered
	return fact
}

func (s *Settings) save(key, value string) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if saved, ok := s.values[key]; ok && saved == value {
		return nil
	}
	if err := s.db.Exec(context.Background(), "INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values[key] = value
	return nil
}
