// Package desktop asks the user's desktop to open Reins in a browser or show a notification.
package desktop

import (
	"context"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/moby/sys/atomicwriter"
	"github.com/pkg/browser"

	"reins/internal/api"
)

// HasDisplay reports whether there is a screen to show anything on.
func HasDisplay() bool {
	return runtime.GOOS == "windows" || runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Open shows a route of the page, such as /pair, signed in. The link goes by way
// of a private file, because other users can read a browser's arguments.
func Open(ctx context.Context, client *api.Client, dataDir, route string) error {
	link, err := client.SignInLink(ctx)
	if err != nil {
		return err
	}
	if route != "" {
		link += "&next=" + url.QueryEscape(route)
	}
	page := fmt.Sprintf(`<!doctype html><meta charset="utf-8"><title>Reins</title>`+
		`<meta http-equiv="refresh" content="0;url=%[1]s"><a href="%[1]s">Open Reins</a>`, html.EscapeString(link))
	path := filepath.Join(readableByBrowser(dataDir), "open-reins.html")
	if err := atomicwriter.WriteFile(path, []byte(page), 0o600); err != nil {
		return fmt.Errorf("cannot write the sign-in page (%w); `reins open --print` gives a link to paste", err)
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join("/", path))}
	if err := browser.OpenURL(address.String()); err != nil {
		return fmt.Errorf("cannot start a browser (%w); `reins open --print` gives a link to paste", err)
	}
	return nil
}

// readableByBrowser allows for Ubuntu, whose browsers are snaps: they may not read
// hidden folders, but each has one of its own.
func readableByBrowser(dataDir string) string {
	home, _ := os.UserHomeDir() // with none, there is no snap either
	for _, name := range []string{"firefox", "chromium"} {
		dir := filepath.Join(home, "snap", name, "common")
		if _, err := os.Stat(dir); err == nil {
			return dir
		}
	}
	return dataDir
}
