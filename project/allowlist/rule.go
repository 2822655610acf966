package allowlist

import (
	"fmt"
	"regexp"
	"strings"

	"reins/internal/api"
	"reins/internal/fault"
)

// Describe says what a rule matches by.
func Describe(rule api.AllowRule) string {
	if rule.Prefix != "" {
		return fmt.Sprintf("prefix %q", rule.Prefix)
	}
	return fmt.Sprintf("pattern %q", rule.Pattern)
}

func checkMatcher(rule api.AllowRule) error {
	if (rule.Prefix == "") == (rule.Pattern == "") {
		return fault.Invalid("a rule needs either a prefix or a pattern")
	}
	_, err := compileGlob(rule.Pattern)
	return err
}

func matches(rule api.AllowRule, subject string) bool {
	if rule.Prefix != "" {
		return strings.HasPrefix(subject, rule.Prefix)
	}
	glob, err := compileGlob(rule.Pattern)
	return err == nil && glob.MatchString(subject)
}

func endsInsideWord(prefix, subject string) bool {
	return prefix != "" && len(subject) > len(prefix) && !strings.HasSuffix(prefix, " ") && subject[len(prefix)] != ' '
}

// compileGlob follows Junie: * and ? stop at a slash, ** does not, and [abc] and [!abc] are sets.
// Libraries for paths will not do, as they give ** its meaning only between slashes.
func compileGlob(pattern string) (*regexp.Regexp, error) {
	var out strings.Builder
	for rest := pattern; rest != ""; {
		step, width := regexp.QuoteMeta(rest[:1]), 1
		switch {
		case strings.HasPrefix(rest, "**"):
			step, width = ".*", 2
		case rest[0] == '*':
			step = "[^/]*"
		case rest[0] == '?':
			step = "[^/]"
		case rest[0] == '[':
			set, _, closed := strings.Cut(rest[1:], "]")
			members, negated := strings.CutPrefix(set, "!")
			if !closed || members == "" {
				return nil, fault.Invalid("the pattern %q has a set that is empty or lacks its ]", pattern)
			}
			if members = regexp.QuoteMeta(members); negated {
				members = "^" + members
			}
			step, width = "["+members+"]", len(set)+2
		}
		out.WriteString(step)
		rest = rest[width:]
	}
	glob, err := regexp.Compile("(?s)^" + out.String() + "$")
	if err != nil {
		return nil, fault.Invalid("the pattern %q has a set whose range runs backwards", pattern)
	}
	return glob, nil
}
