package extensions

import (
	"runtime"
	"strings"
)

// The two names by which an extension refers to its own folder.
const (
	rootVariable   = "${JUNIE_EXTENSION_ROOT}"
	claudeVariable = "${CLAUDE_PLUGIN_ROOT}"
)

// withRoot puts dir in place of the variables in text that no shell reads.
func withRoot(text, dir string) string {
	return strings.NewReplacer(rootVariable, dir, claudeVariable, dir).Replace(text)
}

// commandWithRoot puts dir into a shell command, quoted to suit the place, so that
// a folder's name is never split or run.
func commandWithRoot(command, dir string) string {
	pieces := strings.Split(withRoot(command, rootVariable), rootVariable)
	var out strings.Builder
	var quote rune
	for i, piece := range pieces {
		if i > 0 {
			out.WriteString(quoted(dir, quote))
		}
		out.WriteString(piece)
		quote = quoteAfter(piece, quote)
	}
	return out.String()
}

// quoteAfter returns the quote that is open at the end of text, given the one open at its start.
func quoteAfter(text string, quote rune) rune {
	escaped := false
	for _, c := range text {
		switch {
		case runtime.GOOS == "windows" && c != '"':
		case escaped:
			escaped = false
		case c == '\\' && quote != '\'':
			escaped = true
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	return quote
}

func quoted(text string, open rune) string {
	switch {
	case open == 0:
		return `"` + quoted(text, '"') + `"`
	case runtime.GOOS == "windows":
		return text
	case open == '\'':
		return strings.ReplaceAll(text, `'`, `'\''`)
	}
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text)
}
