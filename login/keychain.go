package login

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"reins/internal/fault"
)

// keychainDeadline is ample for an unlocked keychain. A locked one waits on a prompt that nobody may be there to see.
const keychainDeadline = 4 * time.Second

var (
	errLocked = fault.New(http.StatusLocked, "the workstation's keychain is locked; unlock it there, then try again")
	// The page offers reins.env on this status.
	errNoKeychain = fault.New(http.StatusFailedDependency, "this workstation has no keychain; "+
		"the key can go in reins.env instead, a file that only you can read (`reins keys set --file`)")
)

// keychain is the system's store of secrets, behind a deadline.
type keychain struct {
	service string
	// turn admits one call at a time, so that a locked keychain shows one prompt and holds one goroutine.
	turn chan struct{}
}

func newKeychain(home string) keychain {
	// Named after the data folder, so that a second one never overwrites the first one's keys.
	return keychain{service: "Reins " + home, turn: make(chan struct{}, 1)}
}

// get returns "" for a key that is not there.
func (k keychain) get(name string) (string, error) {
	return k.call(func() (string, error) { return keyring.Get(k.service, name) })
}

// set calls saved once the key is in, even if that is after the deadline because someone unlocked it.
func (k keychain) set(name, value string, saved func() error) error {
	_, err := k.call(func() (string, error) {
		if err := keyring.Set(k.service, name, value); err != nil {
			return "", err
		}
		return "", saved()
	})
	return err
}

func (k keychain) remove(name string) error {
	_, err := k.call(func() (string, error) { return "", keyring.Delete(k.service, name) })
	return err
}

func (k keychain) call(do func() (string, error)) (string, error) {
	deadline := time.After(keychainDeadline)
	select {
	case k.turn <- struct{}{}:
	case <-deadline:
		return "", errLocked
	}
	var value string
	done := make(chan error, 1)
	go func() {
		defer func() { <-k.turn }()
		if !keychainPresent() {
			done <- errNoKeychain
			return
		}
		var err error
		value, err = do()
		done <- explain(err)
	}()
	select {
	case err := <-done:
		return value, err
	case <-deadline:
		return "", errLocked
	}
}

func explain(err error) error {
	switch {
	case err == nil, errors.Is(err, keyring.ErrNotFound):
		return nil
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return fault.Invalid("that is too long for the keychain; check that you pasted only the key")
	case strings.Contains(err.Error(), "failed to unlock"): // The library has no sentinel for it.
		return errLocked
	}
	return fault.Unavailable("the keychain failed (%w); check that it is unlocked", err)
}
