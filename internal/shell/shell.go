// Package shell tells what a POSIX or Bash command line runs, reads and writes,
// without running any of it.
package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"reins/internal/fault"
)

// maxLineBytes bounds the parser's time and its recursion on nested input.
const maxLineBytes = 256 << 10

// Line is what can be told about a command line from its text. Its paths are as
// written: absolute, or relative to the folder where the line starts.
type Line struct {
	// Commands holds every command in source order, those in chains, pipes and substitutions too.
	Commands []Command
	// MultiLine is set by a line break that is neither quoted nor escaped.
	MultiLine bool
	// Reads and Writes hold the files that are plainly named. A program may touch others.
	Reads  []Read
	Writes []string
	// Redirects is set if output is sent to a file.
	Redirects bool
	// ReadOnly promises that the line changes nothing, starts no other program, prints no
	// variable and reads only Reads (and git's repository). When in doubt it is false.
	ReadOnly bool
}

// Command is one simple command.
type Command struct {
	// Source is its text, with leading assignments and without redirections.
	Source string
	// Args are its words without their quotes. A word that the shell computes keeps its source.
	Args []string
	// Dir is where earlier cd commands have led; empty means where the line starts.
	Dir string
}

// Read is a file or folder that a line reads.
type Read struct {
	Path string
	// Glob means that the shell expands the * and ? in Path.
	Glob  bool
	Reach Reach
}

// Reach says how much of a folder's content a command reads.
type Reach int

// The reaches, from least to most.
const (
	Named   Reach = iota // the file itself, or the names in a folder
	Visible              // every file below that is not hidden
	All                  // every file below
)

// Tree returns a command line's syntax. It fails if the line is not valid shell.
func Tree(source string) (*syntax.File, error) {
	if len(source) > maxLineBytes {
		return nil, fault.Invalid("the command is longer than %d KB: put it in a script", maxLineBytes>>10)
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(source), "")
	if err != nil {
		return nil, fault.Invalid("not a valid shell command: %v", err)
	}
	return file, nil
}

// Parse analyses a command line. It fails where Tree does.
func Parse(source string) (Line, error) {
	source = strings.TrimSpace(source)
	file, err := Tree(source)
	if err != nil {
		return Line{}, err
	}
	a := analysis{source: source, unquoted: []byte(source), Line: Line{ReadOnly: true}}
	syntax.Walk(file, a.visit)
	a.MultiLine = strings.Contains(strings.ReplaceAll(string(a.unquoted), "\\\n", ""), "\n")
	// Shells and the parser disagree about control characters, such as a carriage return.
	if len(a.Commands) == 0 || strings.ContainsFunc(source, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
		a.ReadOnly = false
	}
	return a.Line, nil
}

type analysis struct {
	Line
	source string
	// unquoted is the source with quoted text blanked out.
	unquoted []byte
	dir      string
	// guard is the command that the line's first && depends on.
	guard syntax.Command
}

func (a *analysis) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case nil, *syntax.File, *syntax.Word, *syntax.Lit:
	case *syntax.SglQuoted, *syntax.DblQuoted:
		clear(a.unquoted[node.Pos().Offset():node.End().Offset()])
	case *syntax.Stmt:
		a.require(!node.Background && !node.Coprocess && !node.Disown && node.Cmd != nil)
	case *syntax.BinaryCmd:
		if node.Op == syntax.AndStmt && len(a.Commands) == 0 {
			a.guard = node.X.Cmd
		}
	case *syntax.Subshell:
		return a.apart(node.Stmts)
	case *syntax.CmdSubst:
		return a.apart(node.Stmts)
	case *syntax.Redirect:
		a.redirect(node)
	case *syntax.CallExpr:
		a.call(node)
	case *syntax.DeclClause, *syntax.LetClause, *syntax.TestClause, *syntax.ArithmCmd:
		a.Commands = append(a.Commands, Command{Source: a.text(node), Args: strings.Fields(a.text(node)), Dir: a.dir})
		a.ReadOnly = false
	default:
		// Variables, substitutions, loops and the like. Comments too: an interactive zsh has none.
		a.ReadOnly = false
	}
	return true
}

// apart visits statements that run in a shell of their own, whose cd ends with it.
func (a *analysis) apart(statements []*syntax.Stmt) (descend bool) {
	dir := a.dir
	for _, statement := range statements {
		syntax.Walk(statement, a.visit)
	}
	a.dir, a.ReadOnly = dir, false
	return false
}

func (a *analysis) require(readOnly bool) { a.ReadOnly = a.ReadOnly && readOnly }

func (a *analysis) text(node syntax.Node) string {
	return a.source[node.Pos().Offset():node.End().Offset()]
}

func (a *analysis) call(call *syntax.CallExpr) {
	command := Command{Source: a.text(call), Dir: a.dir}
	words := make([]word, len(call.Args))
	for i, arg := range call.Args {
		words[i] = a.word(arg)
		command.Args = append(command.Args, words[i].text)
	}
	a.Commands = append(a.Commands, command)
	if len(words) == 0 || !words[0].literal() {
		a.ReadOnly = false
		return
	}
	name, args := words[0].text, words[1:]
	if name == "cd" {
		plain := len(args) == 1 && args[0].literal() && !strings.HasPrefix(args[0].text, "-")
		// Anywhere but at the head of an && chain, what follows might run in either folder.
		a.require(plain && len(a.Commands) == 1 && a.guard == call && !strings.Contains(args[0].text, ".."))
		if plain {
			a.dir = a.locate(args[0].text)
		}
		return
	}
	reads, readOnly := readsOf(name, args)
	a.require(readOnly && !slices.ContainsFunc(args, func(w word) bool { return w.computed }))
	for _, read := range reads {
		read.Path = a.locate(read.Path)
		a.Reads = append(a.Reads, read)
	}
	for _, written := range writesOf(path.Base(name), args) {
		a.Writes = append(a.Writes, a.locate(written))
	}
}

func (a *analysis) redirect(redirect *syntax.Redirect) {
	target := a.word(redirect.Word)
	a.require(target.literal() && (redirect.N == nil || redirect.N.Value == "1" || redirect.N.Value == "2"))
	switch redirect.Op {
	case syntax.RdrIn:
		if target.literal() && target.text != "/dev/null" {
			a.Reads = append(a.Reads, Read{Path: a.locate(target.text)})
		}
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn:
		a.ReadOnly = false
	default:
		if target.text == "/dev/null" || redirect.Op == syntax.DplOut && (target.text == "1" || target.text == "2") {
			return
		}
		a.ReadOnly, a.Redirects = false, true
		if target.literal() && !strings.HasPrefix(target.text, "/dev/") && redirect.Op != syntax.DplOut {
			a.Writes = append(a.Writes, a.locate(target.text))
		}
	}
}

// locate does not clean the path, since "link/.." is not where the link is.
func (a *analysis) locate(file string) string {
	if a.dir == "" || path.IsAbs(file) {
		return file
	}
	return strings.TrimSuffix(a.dir, "/") + "/" + file
}
