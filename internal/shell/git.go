package shell

import (
	"slices"
	"strings"
)

// historyOptions are the harmless long options of git's diff, log and show.
const historyOptions = "stat shortstat numstat name-only name-status summary patch no-patch cached staged check " +
	"color no-color word-diff unified diff-filter no-ext-diff oneline graph decorate all reverse follow " +
	"no-merges merges first-parent abbrev-commit pretty format date max-count= since= until= author= grep="

// gitReads refuses options before the subcommand: -c and -C can make any of them run a program.
func gitReads(args []word) ([]Read, bool) {
	if len(args) > 0 && args[0].text == "--no-pager" {
		args = args[1:]
	}
	if len(args) == 0 {
		return nil, false
	}
	var options flags
	takesOperands := true
	switch args[0].text {
	case "status":
		options = flags{short: "bsu", long: "short branch porcelain untracked-files ignored"}
	case "diff", "log", "show":
		options = flags{short: digits + "bpsuwMU", valued: "nSG", long: historyOptions}
	case "blame":
		options = flags{short: "elsw", valued: "L", long: "porcelain date"}
	case "ls-files":
		options = flags{short: "cdmos", long: "cached modified others deleted exclude-standard"}
	case "rev-parse":
		options = flags{long: "short abbrev-ref show-toplevel is-inside-work-tree verify"}
	case "branch":
		// With a name, it makes that branch.
		options, takesOperands = flags{short: "arv", long: "all remotes list show-current"}, false
	default:
		return nil, false
	}
	parsed, known := options.parse(args[1:])
	known = known && (takesOperands || len(parsed.operands) == 0)
	operands := slices.Concat(parsed.operands, parsed.late)
	for i, operand := range operands {
		// Git expands patterns itself, and a colon starts a magic path or names a file in a commit.
		_, file, inCommit := strings.Cut(operand.text, ":")
		if inCommit {
			operands[i].text = file
		}
		known = known && !strings.ContainsAny(operand.text, `*?[\`) && !strings.HasPrefix(operand.text, ":")
	}
	// Given two paths, diff can compare folders that are no part of the repository.
	if args[0].text == "diff" && len(parsed.operands) == 2 {
		return files(All, operands...), known
	}
	return files(Named, operands...), known
}
