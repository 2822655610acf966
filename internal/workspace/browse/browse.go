// Package browse lists and reads the files of a folder. No path or symlink leads outside it.
package browse

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reins/internal/fault"
	"reins/internal/workspace"
)

const (
	// maxEntries and maxTextBytes are what a phone can fetch and draw without a wait.
	maxEntries   = 2000
	maxTextBytes = 256 << 10
)

// FileView is a folder's entries, or a file's content.
type FileView struct {
	Path      string      `json:"path"`
	Kind      string      `json:"kind" enum:"folder,text,image,binary"`
	Size      int64       `json:"size,omitempty"`
	Entries   []FileEntry `json:"entries,omitempty"`
	Text      string      `json:"text,omitempty"`
	Type      string      `json:"type,omitempty" doc:"An image's media type"`
	Truncated bool        `json:"truncated,omitempty"`
}

// FileEntry is one name in a folder.
type FileEntry struct {
	Name   string `json:"name"`
	Folder bool   `json:"folder,omitempty"`
	Size   int64  `json:"size,omitempty"`
}

// OpenFile opens a regular file by its path in dir, which must be a real path.
func OpenFile(dir, name string) (*os.File, error) {
	file, info, err := open(dir, name)
	if err == nil && info.IsDir() {
		return nil, errors.Join(fault.Invalid("%s is a folder: choose a file", cmp.Or(name, dir)), file.Close())
	}
	return file, err
}

func open(dir, name string) (*os.File, fs.FileInfo, error) {
	name = cmp.Or(name, ".")
	if !filepath.IsLocal(name) {
		return nil, nil, outside(name)
	}
	// os.Root refuses every absolute link, even one that stays inside, so links are resolved first.
	resolved, err := workspace.Resolve(filepath.Join(dir, name))
	if err != nil {
		return nil, nil, explain(name, err)
	}
	relative, inside := workspace.Within(dir, resolved)
	if !inside {
		return nil, nil, outside(name)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, explain(dir, err)
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(relative)
	if err != nil {
		return nil, nil, explain(name, err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil, nil, fault.Invalid("%s is a pipe, a socket or a device, which cannot be shown", name)
	}
	file, err := root.Open(relative)
	if err != nil {
		return nil, nil, explain(name, err)
	}
	return file, info, nil
}

func outside(name string) error {
	return fault.Forbidden("%s leads outside the tab's folder: open a tab there to see it", name)
}

func explain(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.NotFound("%s does not exist", name)
	}
	return fault.Invalid("cannot open %s: %w", name, err)
}

// View returns what is at a path in dir, which must be a real path.
func View(dir, name string) (FileView, error) {
	file, info, err := open(dir, name)
	if err != nil {
		return FileView{}, err
	}
	defer func() { _ = file.Close() }()
	if info.IsDir() {
		return list(dir, name, file)
	}
	head, err := io.ReadAll(io.LimitReader(file, maxTextBytes))
	if err != nil {
		return FileView{}, explain(name, err)
	}
	view := FileView{Path: name, Kind: "binary", Size: info.Size()}
	// The content decides, not the name. This never finds SVG, which can hold scripts: that shows as text.
	if mediaType := http.DetectContentType(head); strings.HasPrefix(mediaType, "image/") && workspace.IsBinary(string(head)) {
		view.Kind, view.Type = "image", mediaType
	} else if text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(head)); err == nil && !workspace.IsBinary(text) {
		view.Kind, view.Text, view.Truncated = "text", text, info.Size() > maxTextBytes
	}
	return view, nil
}

func list(dir, name string, folder *os.File) (FileView, error) {
	entries, err := folder.ReadDir(-1)
	if err != nil {
		return FileView{}, explain(name, err)
	}
	view := FileView{Path: name, Kind: "folder"}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			view.Entries = append(view.Entries, describe(dir, name, entry))
		}
	}
	slices.SortFunc(view.Entries, func(a, b FileEntry) int {
		switch {
		case a.Folder == b.Folder:
			return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
		case a.Folder:
			return -1
		}
		return 1
	})
	if view.Truncated = len(view.Entries) > maxEntries; view.Truncated {
		view.Entries = view.Entries[:maxEntries]
	}
	return view, nil
}

// describe tells nothing about the target of a link that leads outside.
func describe(dir, folder string, entry fs.DirEntry) FileEntry {
	info, err := entry.Info()
	if entry.Type()&fs.ModeSymlink != 0 {
		var target *os.File
		if target, info, err = open(dir, path.Join(folder, entry.Name())); err == nil {
			_ = target.Close()
		}
	}
	if err != nil || info.IsDir() {
		return FileEntry{Name: entry.Name(), Folder: err == nil}
	}
	return FileEntry{Name: entry.Name(), Size: info.Size()}
}
