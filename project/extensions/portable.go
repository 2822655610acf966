package extensions

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"reins/internal/fault"
	"reins/internal/shell"
	"reins/internal/workspace"
	"reins/project/edit"
)

// ownFiles rewrites mentions of the files in dir, so that they hold wherever dir is moved.
type ownFiles struct {
	dir  string
	plan *edit.Plan
	// used lists the files that were mentioned, relative to dir.
	used []string
}

func (o *ownFiles) rewrite(b *bundle) error {
	b.servers.RewriteStrings(func(path []string, _, text string) string {
		flag, relative, ok := o.find(text, path[len(path)-1] == "command")
		if !ok {
			return text
		}
		return flag + rootVariable + relative
	})
	var failed error
	b.hooks.RewriteStrings(func(path []string, _, text string) string {
		if path[len(path)-1] != "command" {
			return text
		}
		command, err := o.command(text)
		failed = cmp.Or(failed, err)
		return command
	})
	return failed
}

// find reports whether word, or its part after "--flag=", is one of the folder's files.
// A program's bare name is one for PATH, and a relative folder such as "." means the project.
func (o *ownFiles) find(word string, isProgram bool) (flag, relative string, ok bool) {
	if name, value, cut := strings.Cut(word, "="); cut && strings.HasPrefix(name, "-") {
		flag, word = name+"=", value
	}
	path := withRoot(word, o.dir)
	if !filepath.IsAbs(path) {
		bare := filepath.Base(path) == path
		path = filepath.Join(o.dir, path)
		if info, err := os.Stat(path); err != nil || info.IsDir() || bare && (isProgram || filepath.Ext(path) == "") {
			return "", "", false
		}
	}
	if dir, err := workspace.Resolve(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	if relative, ok = workspace.Within(o.dir, path); !ok {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			o.plan.Note("%s is not in the packed folder, so it must exist wherever the extension is used.", word)
		}
		return "", "", false
	}
	o.used = append(o.used, relative)
	return flag, strings.TrimSuffix("/"+relative, "/."), true
}

// command rewrites the words of a hook's command, in double quotes since the root may have spaces.
func (o *ownFiles) command(text string) (string, error) {
	file, err := shell.Tree(text)
	if err != nil {
		return "", fault.Invalid("the hook %.200q cannot be packed: %w", text, err)
	}
	type change struct {
		word *syntax.Word
		text string
	}
	var changes []change
	// Any other variable, or a substitution, fails to expand, and its word is left alone.
	known := &expand.Config{NoUnset: true, Env: expand.ListEnviron("JUNIE_EXTENSION_ROOT="+o.dir, "CLAUDE_PLUGIN_ROOT="+o.dir)}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			for i, word := range call.Args {
				if slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool { _, is := part.(*syntax.ProcSubst); return is }) {
					continue
				}
				value, err := expand.Literal(known, word)
				if err != nil {
					continue
				}
				if flag, relative, ok := o.find(value, i == 0); ok {
					changes = append(changes, change{word, flag + `"` + rootVariable + quoted(relative, '"') + `"`})
				}
			}
		}
		return true
	})
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(b.word.Pos().Offset(), a.word.Pos().Offset()) })
	for _, c := range changes {
		text = text[:c.word.Pos().Offset()] + c.text + text[c.word.End().Offset():]
	}
	return text, nil
}
