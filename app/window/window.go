//go:build cgo && !nogui

package window

import (
	"errors"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"reins/app/window/hush"
	"reins/assets/icons"
)

// Available says whether this build has windows.
const Available = true

func init() { hush.End() }

func newWindow(title string) (fyne.Window, error) {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" {
		return nil, errors.New("there is no X display to open a window on") // Fyne would panic
	}
	app.SetMetadata(fyne.AppMetadata{
		ID: "app.reins", Name: "Reins", Icon: fyne.NewStaticResource("app.png", icons.App),
		Migrations: map[string]bool{"fyneDo": true},
	})
	window := app.New().NewWindow(title)
	window.CenterOnScreen()
	return window, nil
}

// Confirm asks a question, and reports whether the user chose the action.
func Confirm(action, question string) (confirmed bool, err error) {
	window, err := newWindow(action)
	if err != nil {
		return false, err
	}
	cancel := widget.NewButton("Cancel", window.Close)
	accept := widget.NewButton(action, func() {
		confirmed = true
		window.Close()
	})
	accept.Importance = widget.DangerImportance
	window.SetContent(container.NewPadded(container.NewVBox(widget.NewLabel(question), container.NewHBox(layout.NewSpacer(), cancel, accept))))
	window.Canvas().Focus(cancel)
	window.SetFixedSize(true)
	window.ShowAndRun()
	return confirmed, nil
}
