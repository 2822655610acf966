// Package assets embeds the web UI. Its build is committed, so that `go build` needs no Node.
package assets

import (
	"embed"
	"io/fs"
)

//go:embed dist
var files embed.FS

// Page returns the built page: index.html and the files that it names.
func Page() fs.FS {
	page, _ := fs.Sub(files, "dist") // fails only on a malformed name
	return page
}
