// Package window holds the Fyne windows. Each runs in a short-lived child process,
// because Fyne takes about 100 MiB and wakes 400 times a second for as long as its process lives.
package window
