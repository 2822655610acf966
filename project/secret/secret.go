// Package secret recognises keys and passwords in Junie's configuration, and masks them.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	known "reins/internal/secret"
)

// Mask stands for a secret. Its length says nothing about the secret's.
const Mask = "••••••"

var patterns = sync.OnceValue(func() (p struct{ plain, token, assignment, userinfo, random *regexp.Regexp }) {
	p.plain = regexp.MustCompile(`(?i)^(true|false|\d{1,5}|\$\{?\w+\}?|(bearer )?\$\{\w+\})?$`)
	p.token = regexp.MustCompile(`\b((?i:bearer|basic) )[\w.~+/=-]{6,}|\b(sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|perm|hf|npm)[-_][\w.=-]{12,}`)
	p.assignment = regexp.MustCompile(`([\w.-]+)(=|: ?)("[^"]*"|'[^']*'|(?i:bearer |basic )?[^\s&"'/][^\s&"']*)`)
	p.userinfo = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+@`)
	p.random = regexp.MustCompile(`[A-Za-z0-9]{24,}`)
	return p
})

// plain reports whether value is a switch, a small number, the name of a variable
// or a command substitution, which a mask must not hide.
func plain(value string) bool {
	return patterns().plain.MatchString(value) || strings.HasPrefix(value, "$(")
}

// Is reports whether the value of a variable or header looks like a secret.
func Is(name, value string) bool {
	return !plain(value) && known.Named(name) || Text(value) != value
}

// Value masks the value of a variable or header. Any of them may be a secret,
// whatever its name, so only the plainest are shown.
func Value(value string) string {
	if plain(value) {
		return value
	}
	return Mask
}

// Text masks what looks like a secret inside a command, an argument or an address.
func Text(text string) string {
	p := patterns()
	text = p.userinfo.ReplaceAllString(text, "${1}"+Mask+"@")
	text = assignments(text)
	text = p.token.ReplaceAllString(text, "${1}"+Mask)
	words := strings.Split(text, " ")
	for i, word := range words {
		if i > 0 && takesSecret(words[i-1], word) {
			words[i] = Mask
		} else {
			words[i] = randomRuns(word)
		}
	}
	return strings.Join(words, " ")
}

// randomRuns masks long runs of letters and digits, except in a file's path, a digest or a commit.
func randomRuns(word string) string {
	if strings.ContainsAny(word, `/\`) && !strings.Contains(word, "://") {
		return word
	}
	return patterns().random.ReplaceAllStringFunc(word, func(run string) string {
		digits := len(run) - len(strings.Map(dropDigit, run))
		if digits < 2 || digits == len(run) || strings.Contains(word, "sha256:"+run) || strings.Contains(word, ".git@"+run) || strings.Contains(word, "#"+run) {
			return run
		}
		return Mask
	})
}

func assignments(text string) string {
	return patterns().assignment.ReplaceAllStringFunc(text, func(match string) string {
		parts := patterns().assignment.FindStringSubmatch(match)
		if known.Named(parts[1]) && !plain(strings.Trim(parts[3], `"'`)) {
			return parts[1] + parts[2] + Mask
		}
		return parts[1] + parts[2] + assignments(parts[3])
	})
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

func takesSecret(flag, value string) bool {
	return strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && known.Named(flag) &&
		!strings.HasPrefix(value, "-") && !plain(strings.Trim(value, `"'`))
}

// Arg masks an argument, given the one before it.
func Arg(before, arg string) string {
	if takesSecret(before, arg) {
		return Mask
	}
	return Text(arg)
}

// Args masks the arguments of a command.
func Args(args []string) []string {
	var masked []string
	before := ""
	for _, arg := range args {
		masked, before = append(masked, Arg(before, arg)), arg
	}
	return masked
}

// InJSON masks a string of a config file, given the keys above it and the list item before it.
func InJSON(path []string, before, text string) string {
	for i, key := range path {
		// The second step is the name of a server, which may be anything.
		isServer := i == 1 && strings.HasSuffix(strings.ToLower(path[0]), "mcpservers")
		if !isServer && (known.Named(key) || slices.Contains([]string{"env", "headers", "byok", "extraHeaders"}, key)) {
			return Value(text)
		}
	}
	return Arg(before, text)
}
