// Package static serves the built page, compressed and cacheable.
package static

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

const index = "index.html"

// textTypes are the files worth compressing. The system's own table of types is wrong for scripts on some Windows machines.
var textTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
	".svg": "image/svg+xml", ".webmanifest": "application/manifest+json",
}

// Site is the page's files. Each is read and compressed at its first request.
type Site struct {
	files  fs.FS
	loaded sync.Map // of name to *file
}

type file struct {
	plain, zipped []byte
	hash, policy  string
}

// New returns a site with these files.
func New(files fs.FS) *Site { return &Site{files: files} }

// Build changes whenever the page does, since the index names the other files by their hashes.
func (s *Site) Build() string {
	if page := s.load(index); page != nil {
		return page.hash
	}
	return ""
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), index)
	f := s.load(name)
	if f == nil {
		http.NotFound(w, r)
		return
	}
	header, content := w.Header(), f.plain
	header.Set("Content-Security-Policy", f.policy)
	header.Set("Cache-Control", "no-cache")
	if isHashed(name) {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	contentType, isText := textTypes[path.Ext(name)]
	if !isText {
		contentType = mime.TypeByExtension(path.Ext(name))
	}
	header.Set("Content-Type", contentType)
	header.Set("ETag", `W/"`+f.hash+`"`)
	header.Set("Vary", "Accept-Encoding")
	if isText && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		content = f.zipped
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// isHashed recognises esbuild's names, such as chunk-5KX2QW7A.js.
func isHashed(name string) bool {
	const hashLength = 8
	hash := strings.TrimSuffix(name[strings.LastIndexByte(name, '-')+1:], path.Ext(name))
	return len(hash) == hashLength && hash == strings.ToUpper(hash)
}

func (s *Site) load(name string) *file {
	if known, ok := s.loaded.Load(name); ok {
		return known.(*file)
	}
	plain, err := fs.ReadFile(s.files, name)
	if err != nil {
		return nil
	}
	sum := sha256.Sum256(plain)
	f := &file{plain: plain, hash: hex.EncodeToString(sum[:8]), policy: Policy}
	if name == index {
		f.policy = policyFor(plain)
	}
	if textTypes[path.Ext(name)] != "" {
		var zipped bytes.Buffer
		zipper := gzip.NewWriter(&zipped)
		_, _ = zipper.Write(plain) // a buffer takes it all
		_ = zipper.Close()
		f.zipped = zipped.Bytes()
	}
	s.loaded.Store(name, f)
	return f
}
