// Package fault marks the errors that a user can act on, so that any layer can
// raise one and the server can pick its status.
package fault

import (
	"errors"
	"fmt"
	"net/http"
)

// Error is a failure whose text names the cause and, where there is one, the remedy.
type Error struct {
	Status int
	cause  error
}

func (e *Error) Error() string { return e.cause.Error() }
func (e *Error) Unwrap() error { return e.cause }

// New returns an Error with any HTTP status.
func New(status int, format string, args ...any) error {
	return &Error{Status: status, cause: fmt.Errorf(format, args...)}
}

// Invalid reports input that can never be accepted as it is.
func Invalid(format string, args ...any) error {
	return New(http.StatusBadRequest, format, args...)
}

// NotFound reports that the thing named does not exist.
func NotFound(format string, args ...any) error {
	return New(http.StatusNotFound, format, args...)
}

// Conflict reports a request that the present state rules out.
func Conflict(format string, args ...any) error {
	return New(http.StatusConflict, format, args...)
}

// Forbidden reports a request that the caller may not make.
func Forbidden(format string, args ...any) error {
	return New(http.StatusForbidden, format, args...)
}

// Unavailable reports that something Reins depends on is missing or not answering.
func Unavailable(format string, args ...any) error {
	return New(http.StatusServiceUnavailable, format, args...)
}

// Status returns the HTTP status for err, which is 500 unless it wraps an Error.
func Status(err error) int {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Status
	}
	return http.StatusInternalServerError
}
