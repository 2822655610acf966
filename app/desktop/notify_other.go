//go:build windows || darwin

package desktop

import (
	"context"
	"runtime"
	"strings"

	"github.com/gen2brain/beeep"

	"reins/assets/icons"
)

// Notify shows a desktop notification.
func Notify(_ context.Context, title, body string) error {
	if runtime.GOOS == "windows" {
		// The library may fall back on a PowerShell script with this text in it, inside XML.
		inert := strings.NewReplacer("$", "＄", "`", "ˋ", "]]>", "]] >")
		title, body = inert.Replace(title), inert.Replace(body)
	}
	return beeep.Notify(title, body, icons.App)
}

// NotifyToOpen only shows the notification: the library reports no clicks here.
func NotifyToOpen(ctx context.Context, title, body string, _ func()) error {
	return Notify(ctx, title, body)
}
