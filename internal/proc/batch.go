package proc

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"reins/internal/fault"
)

// The rules of Windows in this file need no system call, so they are compiled and tested everywhere.

// windowsProgram finds the file that Windows can run for path. It passes over npm's extensionless shell scripts,
// and over an .exe that is not a program, such as a broken download.
func windowsProgram(path string) (string, bool) {
	for _, extension := range []string{"", ".exe", ".com", ".cmd", ".bat"} {
		candidate := path + extension
		if info, err := os.Stat(candidate); err != nil || info.IsDir() {
			continue
		}
		if isBatch(candidate) || hasProgramHeader(candidate) {
			return candidate, true
		}
	}
	return "", false
}

func isBatch(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".cmd" || extension == ".bat"
}

func hasProgramHeader(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var magic [2]byte
	_, err = io.ReadFull(file, magic[:])
	return err == nil && string(magic[:]) == "MZ"
}

// batchCommandLine builds cmd.exe's command line for a batch file. Quotes keep & | < > ^ ( ) literal, also when the
// wrapper passes on %*. Nothing protects the refused characters through both rounds of parsing.
func batchCommandLine(script string, args []string) (string, error) {
	words := make([]string, 0, len(args)+1)
	for _, word := range append([]string{script}, args...) {
		if i := strings.IndexAny(word, "\"%\r\n"); i >= 0 {
			return "", fault.Invalid("%s is a batch file, which cannot be given the %q in %q: "+
				"remove that character, or use the program's .exe", script, word[i], word)
		}
		// Backslashes before the closing quote would escape it for the program that the wrapper starts.
		trailing := word[len(strings.TrimRight(word, `\`)):]
		words = append(words, `"`+word+trailing+`"`)
	}
	return `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}
