package shell

import (
	"path"
	"slices"
	"strings"
)

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// writesOf returns the files that a well-known program is plainly told to change.
func writesOf(name string, args []word) []string {
	switch name {
	case "rm", "tee", "unlink":
		return paths(operandsOf(args, "").operands)
	case "touch", "truncate":
		return paths(operandsOf(args, "drst").operands)
	case "cp", "mv":
		return copyWrites(operandsOf(args, "St"), name == "mv")
	case "sed", "perl":
		return inPlaceWrites(args)
	case "git":
		return gitWrites(args)
	case "sh", "bash", "zsh":
		if len(args) >= 2 && (args[0].text == "-c" || args[0].text == "-lc") && args[1].literal() {
			// A script that does not parse writes nothing that we can name.
			script, _ := Parse(args[1].text)
			return script.Writes
		}
	}
	return nil
}

// operandsOf accepts any option, given the letters that take a value.
func operandsOf(args []word, valued string) arguments {
	parsed, _ := flags{short: letters, valued: valued, long: "expression= file= source="}.parse(args)
	return parsed
}

func paths(words []word) []string {
	var names []string
	for _, w := range words {
		if w.literal() && w.text != "" && !strings.HasPrefix(w.text, "/dev/") {
			names = append(names, w.text)
		}
	}
	return names
}

func copyWrites(parsed arguments, moves bool) []string {
	last := len(parsed.operands) - 1
	if last < 1 || parsed.has("t", "target-directory") {
		return nil
	}
	sources, target := paths(parsed.operands[:last]), parsed.operands[last]
	var written []string
	if moves {
		written = slices.Clone(sources)
	}
	if !target.literal() || last == 1 && !strings.HasSuffix(target.text, "/") && target.text != "." {
		return append(written, paths([]word{target})...)
	}
	for _, source := range sources {
		written = append(written, path.Join(target.text, path.Base(source)))
	}
	return written
}

func inPlaceWrites(args []word) []string {
	// BSD's sed takes the backup suffix, usually empty, as a word of its own.
	args = slices.DeleteFunc(slices.Clone(args), func(w word) bool { return w.text == "" })
	parsed := operandsOf(args, "ef")
	if !parsed.has("i", "in-place") || len(parsed.operands) == 0 {
		return nil
	}
	if parsed.has("e", "f", "expression", "file") {
		return paths(parsed.operands)
	}
	return paths(parsed.operands[1:])
}

func gitWrites(args []word) []string {
	if len(args) == 0 {
		return nil
	}
	switch args[0].text {
	case "rm", "restore":
		parsed := operandsOf(args[1:], "s")
		if parsed.has("cached", "staged", "S") && !parsed.has("worktree", "W") {
			return nil // only the index changes
		}
		return paths(parsed.operands)
	case "mv":
		return copyWrites(operandsOf(args[1:], ""), true)
	case "checkout":
		if end := slices.Index(args, word{text: "--"}); end >= 0 {
			return paths(args[end+1:])
		}
	}
	return nil
}
