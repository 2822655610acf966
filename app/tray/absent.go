//go:build nogui || (darwin && !cgo)

package tray

import (
	"context"
	"errors"

	"reins/internal/api"
)

// Check says why there can be no tray icon.
func Check(context.Context) error {
	return errors.New("this build has no tray; use `reins open` and `reins pair`")
}

// Run returns at once, as this build has no tray.
func Run(context.Context, *api.Client, string, func()) {}
