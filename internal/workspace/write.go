package workspace

import (
	"errors"
	"io/fs"
	"os"

	"github.com/moby/sys/atomicwriter"
)

// WriteFile replaces a file's content all at once, or not at all. An existing file keeps its
// mode, and a symlink stays a link to the file that is written. A new file gets perm; its
// folder must exist.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil {
		perm = info.Mode().Perm()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomicwriter.WriteFile(target, data, perm)
}
