package shell

import (
	"slices"
	"strings"
)

// flags lists a program's harmless options. Any other option might write or
// execute, and so might an abbreviation of one.
type flags struct {
	// short and valued hold the one-letter options without and with a value.
	short, valued string
	// long holds names between spaces. One that ends in = takes the next word, if it has no value.
	long string
}

// arguments is a command's words, sorted into options and operands.
type arguments struct {
	options  []string
	operands []word
	// late holds option values that follow an operand. BSD programs take those for files.
	late []word
}

func (a arguments) has(options ...string) bool {
	return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(a.options, option) })
}

// parse reports false if any option is not a listed one.
func (f flags) parse(args []word) (arguments, bool) {
	var parsed arguments
	known := true
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.text == "--" {
			parsed.operands = append(parsed.operands, args[i+1:]...)
			break
		}
		if len(arg.text) < 2 || arg.text[0] != '-' {
			parsed.operands = append(parsed.operands, arg)
			continue
		}
		names, takesNext, listed := f.option(arg.text)
		parsed.options = append(parsed.options, names...)
		known = known && listed && arg.literal()
		if takesNext && i+1 < len(args) {
			i++
			known = known && args[i].literal()
			if len(parsed.operands) > 0 {
				parsed.late = append(parsed.late, args[i])
			}
		}
	}
	return parsed, known
}

func (f flags) option(text string) (names []string, takesNext, listed bool) {
	if long, ok := strings.CutPrefix(text, "--"); ok {
		name, _, hasValue := strings.Cut(long, "=")
		all := strings.Fields(f.long)
		valued := slices.Contains(all, name+"=")
		return []string{name}, valued && !hasValue, valued || slices.Contains(all, name)
	}
	for i, letter := range text[1:] {
		names = append(names, string(letter))
		if strings.ContainsRune(f.valued, letter) {
			return names, i+2 == len(text), true
		}
		if !strings.ContainsRune(f.short, letter) {
			return names, false, false
		}
	}
	return names, false, true
}

// files turns operands into reads.
func files(reach Reach, operands ...word) []Read {
	var reads []Read
	for _, operand := range operands {
		if !operand.computed && operand.text != "-" {
			reads = append(reads, Read{Path: operand.text, Glob: operand.glob, Reach: reach})
		}
	}
	return reads
}

func allLiteral(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !w.literal() })
}
