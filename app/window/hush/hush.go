// Package hush silences the standard logger while Fyne's packages initialise. Under
// the C locale they log a harmless error, which every reins command would print.
//
// Go initialises packages in the order of their paths, as far as imports allow. This
// one needs only log, so it comes before text/template, which Fyne's lang waits for.
package hush

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End lets the logger speak again.
func End() { log.SetOutput(os.Stderr) }
