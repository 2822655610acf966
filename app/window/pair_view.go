//go:build cgo && !nogui

package window

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"reins/internal/api"
)

// qrSize scans from arm's length.
const qrSize = 320

// pairView is what the Pair phone window shows. Its methods run on Fyne's goroutine.
type pairView struct {
	content   fyne.CanvasObject
	away      *widget.Check
	qr        *canvas.Image
	addresses *widget.Select
	address   *widget.Label
	code      *widget.Label
	timeLeft  *widget.Label
	advice    *widget.Label
	details   *fyne.Container
	pairing   api.Pairing
}

func newPairView(restart func()) *pairView {
	v := &pairView{
		away:     widget.NewCheck("I will use the phone away from home", func(bool) { restart() }),
		qr:       &canvas.Image{FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScalePixels},
		address:  &widget.Label{Wrapping: fyne.TextWrapWord},
		code:     &widget.Label{TextStyle: fyne.TextStyle{Monospace: true}, SizeName: theme.SizeNameHeadingText},
		timeLeft: &widget.Label{Alignment: fyne.TextAlignCenter},
		advice:   &widget.Label{Wrapping: fyne.TextWrapWord},
	}
	v.qr.SetMinSize(fyne.NewSquareSize(qrSize))
	v.addresses = widget.NewSelect(nil, func(string) { v.showLink() })
	v.details = container.NewVBox(v.addresses, v.address, v.code)
	heading := &widget.Label{Text: "Scan with the phone's camera", TextStyle: fyne.TextStyle{Bold: true}, SizeName: theme.SizeNameSubHeadingText}
	renew := widget.NewButtonWithIcon("New code", theme.ViewRefreshIcon(), restart)
	left := container.NewPadded(container.NewVBox(v.qr, v.timeLeft, renew))
	right := container.NewPadded(container.NewBorder(container.NewVBox(heading, v.away, v.details), nil, nil, nil, container.NewVScroll(v.advice)))
	v.content = container.NewPadded(container.NewBorder(nil, nil, left, nil, right))
	return v
}

func (v *pairView) showMessage(message string) {
	v.pairing = api.Pairing{}
	v.addresses.Selected = ""
	v.qr.Resource, v.qr.Image = nil, nil
	v.qr.Refresh()
	v.details.Hide()
	v.timeLeft.SetText("")
	v.advice.SetText(message)
}

// showPairing keeps the address that the user chose for the last one.
func (v *pairView) showPairing(pairing api.Pairing) {
	v.pairing = pairing
	options := make([]string, len(pairing.Links))
	for i, link := range pairing.Links {
		options[i] = link.Label
		if address, err := url.Parse(link.Address); err == nil {
			options[i] += " (" + address.Hostname() + ")"
		}
	}
	v.addresses.SetOptions(options)
	v.addresses.SetSelectedIndex(max(v.addresses.SelectedIndex(), 0))
	v.code.SetText(pairing.Code)
	v.details.Show()
	v.showTimeLeft()
	v.content.Refresh()
}

func (v *pairView) showLink() {
	link := v.pairing.Links[v.addresses.SelectedIndex()]
	v.qr.Resource = fyne.NewStaticResource(v.pairing.ID+link.Address+".png", link.QR)
	v.qr.Refresh()
	v.address.SetText("Or open " + link.Address + " and type:")
	v.advice.SetText(strings.TrimSpace(v.pairing.Note + "\n\n" + link.Warning))
}

func (v *pairView) showCodeEnded() { v.code.SetText("Too many wrong tries") }

func (v *pairView) showTimeLeft() {
	if v.pairing.ID != "" {
		left := int(max(0, time.Until(time.UnixMilli(v.pairing.ExpiresAt)).Seconds()))
		v.timeLeft.SetText(fmt.Sprintf("Works once. Renews in %d:%02d", left/60, left%60))
	}
}
