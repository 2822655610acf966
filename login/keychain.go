package login

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/zalando/go-keyring"

	"reins/internal/fault"
)

const (
	// keychainDeadline is ample for an unlocked keychain. A locked one waits on a prompt that nobody may be there to see.
	keychainDeadline = 4 * time.Second
	// promptLife is when a prompt is given up on. The library waits for ever for one whose program has died.
	promptLife = 2 * time.Minute
	// errNoLogonSession is Windows' ERROR_NO_SUCH_LOGON_SESSION: a session by SSH key has no credential store.
	errNoLogonSession = syscall.Errno(1312)
)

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
	// By a hash, since Windows limits the name's length, and on macOS it passes through a command line.
	return keychain{service: fmt.Sprintf("Reins %.6x", sha256.Sum256([]byte(home))), turn: make(chan struct{}, 1)}
}

// get returns "" for a key that is not there.
func (k keychain) get(name string) (string, error) {
	return k.call(func() (string, error) { return keyring.Get(k.service, name) })
}

// set calls saved once the key is in, even if that is after the deadline because someone unlocked it.
func (k keychain) set(name, value string, saved func() error) error {
	_, err := k.call(func() (string, error) {
		if err := k.confirm(name, value, keyring.Set(k.service, name, value)); err != nil {
			return "", err
		}
		return "", saved()
	})
	return err
}

func (k keychain) remove(name string) error {
	_, err := k.call(func() (string, error) { return "", k.confirm(name, "", keyring.Delete(k.service, name)) })
	return err
}

// confirm reads a change back, since the library reports a prompt that the user dismissed as a success.
func (k keychain) confirm(name, wanted string, err error) error {
	if err != nil {
		return err
	}
	value, err := keyring.Get(k.service, name)
	if value != wanted && explain(err) == nil {
		return errors.New("it did not take the change")
	}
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
		release := sync.OnceFunc(func() { <-k.turn })
		defer release()
		defer time.AfterFunc(promptLife, release).Stop()
		defer func() {
			if recover() != nil { // as the library does if the bus closes during a prompt
				done <- explain(errors.New("it broke off"))
			}
		}()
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
	case errors.Is(err, errNoLogonSession):
		return errNoKeychain
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return fault.Invalid("that is too long for the keychain; check that you pasted only the key")
	case strings.Contains(err.Error(), "failed to unlock"): // The library has no sentinel for it.
		return errLocked
	}
	return fault.Unavailable("the keychain failed (%w); check that it is unlocked", err)
}
