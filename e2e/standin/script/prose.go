package script

import (
	"math/rand/v2"
	"strings"
)

// vocabulary is about that of a large code base with its conversations.
const vocabulary = 50000

// Writer makes up text from a seed. Its words are as unevenly common as real ones.
type Writer struct {
	*rand.Rand
	rank *rand.Zipf
}

// NewWriter returns a Writer that always writes the same for the same seed.
func NewWriter(seed int) Writer {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	return Writer{random, rand.NewZipf(random, 1.1, 2, vocabulary)}
}

// Word returns the word of a rank; 0 is the most common.
func Word(rank uint64) string {
	const consonants, vowels = "tnsrldmcpbfg", "eaoi"
	var word []byte
	for n := rank + 1; n > 0; n /= uint64(len(consonants) * len(vowels)) {
		word = append(word, consonants[n%uint64(len(consonants))], vowels[n/uint64(len(consonants))%uint64(len(vowels))])
	}
	return string(word)
}

// Words returns n words.
func (w Writer) Words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = Word(w.rank.Uint64())
	}
	return strings.Join(words, " ")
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
