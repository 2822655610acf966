package shell

import (
	"slices"
	"strings"
)

const digits = "0123456789"

// readsOf returns the files that a command names, and whether it only reads. The name must
// be bare: ./ls is anyone's program.
func readsOf(name string, args []word) ([]Read, bool) {
	switch name {
	case "echo", "pwd", "true", "false", "basename", "dirname", "tr", "whoami", "uname":
		return nil, allLiteral(args)
	case "which":
		parsed, known := flags{short: "a"}.parse(args)
		return nil, known && allLiteral(parsed.operands)
	case "grep", "egrep", "fgrep":
		return grepReads(args)
	case "rg":
		return ripgrepReads(args)
	case "find":
		return findReads(args)
	case "sed":
		return sedReads(args)
	case "git":
		return gitReads(args)
	}
	options, ok := viewerFlags(name)
	if !ok {
		return nil, false
	}
	parsed, known := options.parse(args)
	operands := slices.Concat(parsed.operands, parsed.late)
	switch name {
	case "diff":
		// It follows links inside folders, so it may not descend.
		return files(All, operands...), known
	case "uniq":
		// Its second operand is the output.
		known = known && len(operands) <= 1 && allLiteral(operands)
	}
	return files(Named, operands...), known
}

// viewerFlags knows the programs whose operands are all files that they read.
func viewerFlags(name string) (flags, bool) {
	switch name {
	case "ls":
		return flags{short: "1aAcCdfFghilmnopqrRsStux", long: "all almost-all color classify group-directories-first"}, true
	case "cat":
		return flags{short: "AbeEnstTv", long: "number"}, true
	case "head", "tail":
		return flags{short: digits + "qv", valued: "cn", long: "lines= bytes="}, true
	case "wc":
		return flags{short: "clLmw", long: "lines words bytes chars"}, true
	case "nl":
		return flags{valued: "bnsvw"}, true
	case "sort":
		return flags{short: "bdfghinrsuV", valued: "kt", long: "reverse unique numeric-sort"}, true
	case "uniq":
		return flags{short: "cdiu"}, true
	case "cut":
		return flags{short: "s", valued: "bcdf"}, true
	case "diff":
		return flags{short: "bBciquwy", valued: "U", long: "brief unified color"}, true
	case "cmp":
		return flags{short: "ls"}, true
	case "du":
		return flags{short: "achkms", valued: "d", long: "max-depth="}, true
	case "file":
		return flags{short: "bi", long: "mime mime-type"}, true
	case "tree":
		return flags{short: "adfFi", valued: "LIP", long: "dirsfirst gitignore noreport"}, true
	case "stat", "realpath":
		return flags{}, true
	}
	return flags{}, false
}

func grepReads(args []word) ([]Read, bool) {
	// -R is left out because it follows links, and -f because it reads a file of patterns.
	parsed, known := flags{
		short: digits + "abcEFGhHiIlLnoPqrsvwx", valued: "ABCem",
		long: "color recursive line-number ignore-case count files-with-matches word-regexp fixed-strings " +
			"extended-regexp invert-match only-matching include= exclude= exclude-dir= regexp= max-count=",
	}.parse(args)
	reach := Named
	if parsed.has("r", "recursive") {
		reach = All
	}
	reads, plain := searchReads(parsed, reach)
	return reads, known && plain
}

func ripgrepReads(args []word) ([]Read, bool) {
	parsed, known := flags{
		short: "cFHiIlnNoPqsSUvwx", valued: "ABCegmMtT",
		long: "files hidden line-number no-heading heading ignore-case smart-case count files-with-matches " +
			"word-regexp fixed-strings only-matching color= glob= type= regexp= max-count= context=",
	}.parse(args)
	if parsed.has("files") {
		return files(Named, parsed.operands...), known
	}
	reach := Visible
	// A glob or a type brings back the hidden files that match it.
	if parsed.has("hidden", "g", "glob", "t", "type") {
		reach = All
	}
	reads, plain := searchReads(parsed, reach)
	return reads, known && plain
}

// searchReads takes the first operand for the pattern, unless an option gave one.
func searchReads(parsed arguments, reach Reach) ([]Read, bool) {
	operands := parsed.operands
	if !parsed.has("e", "regexp") {
		if len(operands) == 0 || operands[0].glob {
			return nil, false
		}
		operands = operands[1:]
	}
	if len(operands) == 0 && reach != Named {
		operands = []word{{text: "."}}
	}
	return files(reach, slices.Concat(operands, parsed.late)...), true
}

func findReads(args []word) ([]Read, bool) {
	first := slices.IndexFunc(args, func(w word) bool {
		return strings.HasPrefix(w.text, "-") || w.text == "(" || w.text == "!"
	})
	if first < 0 {
		first = len(args)
	}
	reads, tests := files(Named, args[:first]...), args[first:]
	for i := 0; i < len(tests); i++ {
		switch tests[i].text {
		case "(", ")", "!", "-not", "-o", "-or", "-a", "-and", "-print", "-print0", "-prune", "-empty":
		case "-name", "-iname", "-path", "-ipath", "-type", "-maxdepth", "-mindepth", "-size", "-mtime", "-mmin", "-regex":
			i++
		default:
			return reads, false
		}
	}
	return reads, allLiteral(args)
}

// sedReads accepts only the printing of line ranges: other scripts can write files and run commands.
func sedReads(args []word) ([]Read, bool) {
	parsed, known := flags{short: "n"}.parse(args)
	if len(parsed.operands) == 0 {
		return nil, false
	}
	for command := range strings.SplitSeq(parsed.operands[0].text, ";") {
		lines, prints := strings.CutSuffix(command, "p")
		known = known && prints && strings.Trim(lines, digits+",$ ") == ""
	}
	return files(Named, parsed.operands[1:]...), known
}
