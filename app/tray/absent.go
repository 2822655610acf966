//go:build nogui || (darwin && !cgo)

package tray

import (
	"context"

	"reins/internal/api"
)

// Run returns at once, as this build has no tray.
func Run(context.Context, *api.Client, string, func()) {}
