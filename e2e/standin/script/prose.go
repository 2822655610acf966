package script

import (
	"math/rand/v2"
	"strings"

	"reins/agents/junie/files/filestest"
)

// Writer makes up text from a seed.
type Writer struct {
	*rand.Rand
	// Words returns n words, as unevenly common as real ones.
	Words func(n int) string
}

// NewWriter returns a Writer that always writes the same for the same seed.
func NewWriter(seed int) Writer {
	return Writer{rand.New(rand.NewPCG(uint64(seed), 0)), filestest.NewGenerator(uint64(seed)).Text}
}

// Lines returns n lines that look like a program's source or output.
func (w Writer) Lines(n int) string {
	var text strings.Builder
	for range n {
		text.WriteString("\t" + w.Words(1) + " := " + w.Words(1) + `("` + w.Words(1+w.IntN(6)) + "\")\n")
	}
	return text.String()
}

// Markdown returns about n words of paragraphs, headings, lists and code.
func (w Writer) Markdown(n int) string {
	const wordsInBlock = 35
	var text strings.Builder
	for ; n > 0; n -= wordsInBlock {
		switch w.IntN(6) {
		case 0:
			text.WriteString("```go\n" + w.Lines(6) + "```\n\n")
		case 1:
			text.WriteString("### " + w.Words(3) + "\n\n" + "- " + w.Words(10) + "\n- " + w.Words(12) + "\n- " + w.Words(10) + "\n\n")
		default:
			text.WriteString(w.Words(14) + " **" + w.Words(2) + "** " + w.Words(8) + " `" + w.Words(1) + "` " + w.Words(10) + ".\n\n")
		}
	}
	return text.String()
}
