package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is an argument as the program will get it, as far as that is known.
type word struct {
	text string
	// glob is set if the shell will replace the word with the names that match it.
	glob bool
	// computed is set if the value depends on anything else, in Bash or in zsh.
	computed bool
}

func (w word) literal() bool { return !w.glob && !w.computed }

func (a *analysis) word(source *syntax.Word) word {
	var w word
	var text strings.Builder
	for _, part := range source.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			w.addBare(&text, part.Value)
		case *syntax.SglQuoted:
			w.computed = w.computed || part.Dollar
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			w.addQuoted(&text, part)
		default:
			w.computed = true
		}
	}
	w.text = text.String()
	if w.computed || w.glob && (strings.Contains(w.text, "**") || strings.ContainsAny(w.text, `[\`)) {
		return word{text: a.text(source), computed: true}
	}
	return w
}

func (w *word) addBare(text *strings.Builder, value string) {
	for i := 0; i < len(value); i++ {
		c := value[i]
		switch {
		case c == '\\' && i+1 < len(value):
			i++
			c = value[i]
		case c == '*' || c == '?':
			w.glob = true
		case c == '[' || c == '{' || c == '$',
			c == '!' && len(value) > 1,
			c == '=' && text.Len() == 0,
			c == '~' && (i == 0 || value[i-1] == '=' || value[i-1] == ':'):
			w.computed = true
		}
		text.WriteByte(c)
	}
}

func (w *word) addQuoted(text *strings.Builder, quoted *syntax.DblQuoted) {
	w.computed = w.computed || quoted.Dollar
	for _, part := range quoted.Parts {
		literal, ok := part.(*syntax.Lit)
		if !ok {
			w.computed = true
			return
		}
		value := literal.Value
		for i := 0; i < len(value); i++ {
			if value[i] == '\\' && i+1 < len(value) && strings.IndexByte("$`\"\\", value[i+1]) >= 0 {
				i++
			}
			text.WriteByte(value[i])
		}
	}
}
