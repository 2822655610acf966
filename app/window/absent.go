//go:build nogui || !cgo

package window

import (
	"context"
	"errors"

	"reins/internal/api"
)

// Available says whether this build has windows.
const Available = false

var errAbsent = errors.New("this build has no windows; use `reins pair`, or Devices in the page")

// Pair fails, as this build has no windows.
func Pair(context.Context, *api.Client) error { return errAbsent }

// Confirm fails, as this build has no windows.
func Confirm(_, _ string) (bool, error) { return false, errAbsent }
