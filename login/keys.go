// Package login knows how each agent is paid for: its account, the flows that log in to it, and its keys.
package login

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/proc"
	"reins/internal/secret"
	"reins/internal/settings"
	"reins/internal/textfile"
)

// The places of a key, from the one that wins.
const (
	inKeychain    = "keychain"
	inFile        = "reins.env"
	inEnvironment = "environment"
)

const (
	// MaxKeyBytes is what Windows' credential store takes, the least of the three systems.
	MaxKeyBytes = 2560
	// keychainIndex remembers which keys are in the keychain, so that naming them never has to unlock it.
	keychainIndex = "keychain"
)

// Keys holds the agents' model keys, and the environment that they are kept out of.
type Keys struct {
	agents   func() []agents.Info
	base     func() proc.Env
	settings *settings.Settings
	secrets  *secret.Masker
	keychain keychain
	file     envFile

	// trouble is why the keychain last failed to give a key, for the card to show.
	trouble atomic.Pointer[error]
	writing sync.Mutex // guards edits of the file and of the index
}

// NewKeys returns the keys of the data folder home. Every key that it comes across is added to secrets.
func NewKeys(home string, known func() []agents.Info, base func() proc.Env, s *settings.Settings, secrets *secret.Masker) *Keys {
	return &Keys{
		agents: known, base: base, settings: s, secrets: secrets,
		keychain: newKeychain(home), file: envFile(filepath.Join(home, inFile)),
	}
}

// Env returns the environment with reins.env applied and every agent's keys taken out.
// If that file cannot be read, it returns the environment without it, and the reason.
func (k *Keys) Env() (proc.Env, error) {
	base := k.base()
	file, err := k.file.read(base)
	names := k.names()
	for _, name := range names {
		k.secrets.Add(base.Get(name))
		k.secrets.Add(file.Get(name))
	}
	return base.With(file...).Without(names...), err
}

// List says where each key that is set comes from.
func (k *Keys) List() ([]api.KeyPlace, error) {
	base, indexed := k.base(), k.indexed()
	file, err := k.file.read(base)
	list := []api.KeyPlace{}
	for _, agent := range k.agents() {
		for _, name := range agent.Keys {
			key := api.KeyPlace{Name: name, Agent: agent.ID}
			switch {
			case slices.Contains(indexed, name):
				key.Place = inKeychain
			case file.Get(name) != "":
				key.Place = inFile
			case base.Get(name) != "":
				key.Place = inEnvironment
			default:
				continue
			}
			list = append(list, key)
		}
	}
	return list, err
}

// CheckKeychain says why keys cannot be kept in the keychain now, if they cannot.
func (k *Keys) CheckKeychain() error {
	_, err := k.keychain.get("check")
	return err
}

// Masker returns a function that hides every key that is set. A keychain that stays locked keeps its keys unknown.
func (k *Keys) Masker() func(string) string {
	list, _ := k.List() // it lists the keychain's keys even if reins.env cannot be read
	for _, key := range list {
		if _, err := k.values([]api.KeyPlace{key}); err != nil {
			break
		}
	}
	return k.secrets.Mask
}

// fileFor returns what reins.env gives one agent.
func (k *Keys) fileFor(agent string) []string {
	file, _ := k.file.read(k.base()) // A launch reports a fault in it.
	for _, other := range k.agents() {
		if other.ID != agent {
			file = file.Without(other.Keys...)
		}
	}
	return slices.Sorted(slices.Values(file))
}

// values returns these keys as NAME=value entries.
func (k *Keys) values(keys []api.KeyPlace) ([]string, error) {
	file, err := k.file.read(k.base())
	if err != nil {
		return nil, err
	}
	var entries []string
	for _, key := range keys {
		value := k.base().With(file...).Get(key.Name)
		if key.Place == inKeychain {
			if value, err = k.fromKeychain(key.Name); err != nil {
				return nil, err
			}
		}
		if value != "" {
			k.secrets.Add(value)
			entries = append(entries, key.Name+"="+value)
		} else if err := k.index(key.Name, false); err != nil { // Someone deleted it from the keychain.
			return nil, err
		}
	}
	return entries, nil
}

func (k *Keys) fromKeychain(name string) (string, error) {
	value, err := k.keychain.get(name)
	if errors.Is(err, errNoKeychain) {
		err = fault.Unavailable("it is in the keychain, which cannot be reached from here; " +
			"start Reins from the desktop, or save the key again with `reins keys set --file`")
	}
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", name, err)
	}
	k.trouble.Store(&err)
	return value, err
}

// keychainTrouble says why these keys could not be read when that was last tried.
func (k *Keys) keychainTrouble(keys []api.KeyPlace) error {
	if last := k.trouble.Load(); last != nil && slices.ContainsFunc(keys, func(key api.KeyPlace) bool { return key.Place == inKeychain }) {
		return *last
	}
	return nil
}

// Set saves a key, and returns the id of its agent.
func (k *Keys) Set(name string, key api.NewKey) (string, error) {
	agent, err := k.owner(name)
	if err != nil {
		return "", err
	}
	value := strings.TrimSpace(strings.TrimPrefix(key.Value, textfile.BOM))
	odd := func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII || strings.ContainsRune(`'"\`, r) }
	switch {
	case value == "":
		return "", fault.Invalid("the key is empty; paste its value")
	case len(value) > MaxKeyBytes:
		return "", fault.Invalid("a key has at most %d bytes; paste only the key", MaxKeyBytes)
	case strings.ContainsFunc(value, odd), strings.HasPrefix(value, name+"="):
		return "", fault.Invalid("that has spaces, quotes or other text in it; paste only the key")
	}
	k.secrets.Add(value)
	if !key.File {
		return agent, k.keychain.set(name, value, func() error { return k.index(name, true) })
	}
	if err := k.writeFile(name, value); err != nil {
		return "", err
	}
	return agent, k.forget(name) // or the keychain's older value would win
}

// Remove deletes a key from the keychain and from reins.env, and returns the id of its agent.
func (k *Keys) Remove(name string) (string, error) {
	agent, err := k.owner(name)
	if err != nil {
		return "", err
	}
	list, _ := k.List() // A fault in the file is reported by the write.
	if err := errors.Join(k.forget(name), k.writeFile(name, "")); err != nil {
		return "", err
	}
	switch i := slices.IndexFunc(list, func(key api.KeyPlace) bool { return key.Name == name }); {
	case i < 0:
		return "", fault.NotFound("%s is not set; `reins keys list` shows the keys that are", name)
	case list[i].Place == inEnvironment:
		return "", fault.Conflict("%s comes from the environment; unset it where it is set, and start Reins again", name)
	}
	return agent, nil
}

func (k *Keys) forget(name string) error {
	if !slices.Contains(k.indexed(), name) {
		return nil
	}
	if err := k.keychain.remove(name); err != nil && !errors.Is(err, errNoKeychain) {
		return err
	}
	return k.index(name, false)
}

func (k *Keys) writeFile(name, value string) error {
	k.writing.Lock()
	defer k.writing.Unlock()
	return k.file.write(name, value)
}

func (k *Keys) indexed() []string { return settings.Recall[[]string](k.settings, keychainIndex) }

func (k *Keys) index(name string, present bool) error {
	k.writing.Lock()
	defer k.writing.Unlock()
	names := slices.DeleteFunc(k.indexed(), func(other string) bool { return other == name })
	if present {
		names = append(names, name)
	}
	return k.settings.Remember(keychainIndex, names)
}

func (k *Keys) names() []string {
	var names []string
	for _, agent := range k.agents() {
		names = append(names, agent.Keys...)
	}
	return names
}

func (k *Keys) owner(name string) (string, error) {
	for _, agent := range k.agents() {
		if slices.Contains(agent.Keys, name) {
			return agent.ID, nil
		}
	}
	// The name is not repeated: it may be a key, typed in the wrong place.
	return "", fault.Invalid("no agent has a key of that name; use one of: %s", strings.Join(k.names(), ", "))
}
