package app

import (
	"context"

	"reins/app/desktop"
	"reins/server/certs"
	"reins/server/phone"
	"reins/server/push"
)

// startReach prepares the phone's listener, which listen then starts, and the alerts.
func (a *App) startReach(ctx context.Context) (err error) {
	addr := a.options.PhoneAddr
	if port := a.options.Port; addr == "" && port != nil && *port == 0 {
		addr = ":0" // whoever wants any free port runs several Reins, or a test
	}
	if a.Phone, err = phone.New(addr, certs.New(a.path("certs")), a.Auth, a.Settings); err != nil {
		return err
	}
	a.Push = push.New(a.DB, a.Settings, a.Auth, a.Tabs)
	if desktop.HasDisplay() {
		a.Push.Desktop = desktop.Alerter(a.options.DataDir)
	}
	a.background(ctx, a.Push.Watch)
	return nil
}
