package desktop

import (
	"context"
	"log/slog"

	"reins/internal/api"
)

// Alerter returns a way to show alerts, on which a click opens the tab where the system reports clicks.
func Alerter(dataDir string) func(context.Context, api.Alert) error {
	return func(ctx context.Context, alert api.Alert) error {
		if alert.Tab == "" {
			return Notify(ctx, alert.Title, alert.Body)
		}
		return NotifyToOpen(ctx, alert.Title, alert.Body, func() {
			// The program that starts a browser may last as long as the browser does.
			go func() {
				if err := Open(context.WithoutCancel(ctx), api.NewClient(dataDir), dataDir, "/tabs/"+alert.Tab); err != nil {
					slog.Error("cannot open the tab of a notification", "cause", err)
				}
			}()
		})
	}
}
