package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"reins/internal/fault"
)

// maxLinks is where Linux, too, gives up on a chain of symlinks.
const maxLinks = 40

// Resolve returns the absolute path that opening or creating path would reach. Unlike
// filepath.EvalSymlinks it accepts a path, or a link's target, that does not exist yet.
// Do not clean path first: "link/.." is the parent of the link's target.
func Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		var err error
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
	}
	missing := ""
	for links := 0; links < maxLinks; {
		found, err := filepath.EvalSymlinks(path)
		if err == nil {
			return filepath.Join(found, missing), nil
		}
		dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
		if !errors.Is(err, fs.ErrNotExist) || dir == "" || name == ".." {
			return "", err
		}
		target, err := os.Readlink(dir + name)
		switch {
		case err != nil:
			path, missing = dir, filepath.Join(name, missing)
		case filepath.IsAbs(target):
			path, links = target, links+1
		default:
			path, links = dir+target, links+1
		}
	}
	return "", fault.Invalid("%s leads through too many symbolic links", path)
}

// Within reports whether path is dir or lies under it, and returns it relative to dir with
// forward slashes. It compares names only: resolve both first.
func Within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
