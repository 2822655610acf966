// Package textfile reads the small text files that people write by hand, and
// keeps the byte order mark and line ends they were saved with.
package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"reins/internal/fault"
)

// MaxSize is far above any real configuration or guideline file, and keeps a
// stray log or dump out of memory.
const MaxSize = 2 << 20

// BOM is the byte order mark that Windows editors put in front of UTF-8.
const BOM = "\uFEFF"

// Read returns the bytes of a UTF-8 file as saved, or nil if there is no such
// file. An empty file gives an empty slice that is not nil.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, fault.Invalid("%w", err)
	case !info.Mode().IsRegular():
		return nil, fault.Invalid("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return nil, fault.Invalid("%s is larger than %d MiB; shorten it", path, MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Invalid("%w", err)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, fault.Invalid("%s is not UTF-8 text; save it as UTF-8", path)
	}
	return data, nil
}

// Clean returns the text with no byte order mark and with LF line ends.
func Clean(data []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), BOM))
}

// Newline returns the line end that most lines of data have.
func Newline(data []byte) string {
	if 2*bytes.Count(data, []byte("\r\n")) > bytes.Count(data, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

// Like returns text with the byte order mark and line ends of original.
func Like(original []byte, text string) []byte {
	text = strings.ReplaceAll(Clean([]byte(text)), "\n", Newline(original))
	if bytes.HasPrefix(original, []byte(BOM)) {
		text = BOM + text
	}
	return []byte(text)
}
