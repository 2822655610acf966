//go:build cgo && !nogui

package window

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"reins/internal/api"
)

// Pair shows a QR until a phone has used it or the user closes the window.
func Pair(ctx context.Context, client *api.Client) error {
	window, err := newWindow("Pair phone")
	if err != nil {
		return err
	}
	var ended chan struct{}
	stop := func() {}
	var view *pairView
	// restart runs on Fyne's goroutine, as does the end of this function.
	restart := func() {
		stop()
		var run context.Context
		run, stop = context.WithCancel(ctx)
		away, done := view.away.Checked, make(chan struct{})
		ended = done
		view.showMessage("Getting a code…")
		go func() {
			defer close(done)
			keepInviting(run, client, away, view, window.Close)
		}()
	}
	view = newPairView(restart)
	window.SetContent(view.content)
	window.Resize(fyne.NewSize(840, 440))
	fyne.CurrentApp().Lifecycle().SetOnStarted(func() {
		restart()
		go func() {
			for range time.Tick(time.Second) {
				fyne.Do(view.showTimeLeft)
			}
		}()
	})
	defer context.AfterFunc(ctx, func() { fyne.Do(window.Close) })()
	window.ShowAndRun()
	stop()
	if ended != nil {
		<-ended
	}
	return nil
}

// keepInviting replaces each pairing that expires, until one is used or ctx ends.
func keepInviting(ctx context.Context, client *api.Client, away bool, view *pairView, finish func()) {
	draw := func(change func()) {
		fyne.Do(func() {
			if ctx.Err() == nil {
				change()
			}
		})
	}
	for ctx.Err() == nil {
		pairing, err := client.Pair(ctx, away)
		if err != nil {
			draw(func() { view.showMessage(err.Error()) })
			return
		}
		draw(func() { view.showPairing(pairing) })
		status, err := client.AwaitPhone(ctx, pairing.PairingStatus, func() { draw(view.showCodeEnded) })
		if err != nil || status.State == api.PairingUsed {
			draw(finish) // an error here means that Reins has quit
			return
		}
	}
}
