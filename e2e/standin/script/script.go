// Package script reads the line-based language that tests put in a prompt to
// direct a stand-in. docs/testing.md lists the verbs.
package script

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Step is one line of a script.
type Step struct {
	Verb string
	Arg  string
}

// Parse returns the last unbroken run of lines that start with a known verb.
// Taking only the last run lets a script survive whatever is put in front of
// it, such as a handed-over transcript that quotes earlier scripts.
func Parse(prompt string, known func(verb string) bool) []Step {
	var steps []Step
	for _, line := range slices.Backward(strings.Split(prompt, "\n")) {
		verb, arg, _ := strings.Cut(strings.TrimSuffix(line, "\r"), " ")
		if known(verb) {
			steps = append(steps, Step{verb, arg})
		} else if len(steps) > 0 {
			break
		}
	}
	slices.Reverse(steps)
	return steps
}

// LastLine returns the last line of a prompt that has any text.
func LastLine(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	return prompt[strings.LastIndexByte(prompt, '\n')+1:]
}

// Heard is the reply to a prompt with no script in it.
func Heard(prompt string) string { return "The stand-in heard: " + LastLine(prompt) }

// Text is the argument, with each \n turned into a line break.
func (s Step) Text() string { return strings.ReplaceAll(s.Arg, `\n`, "\n") }

// Cut splits off the first word, which may be in double quotes, from the text.
func (s Step) Cut() (word, rest string) {
	if quoted, ok := strings.CutPrefix(s.Text(), `"`); ok {
		word, rest, _ = strings.Cut(quoted, `"`)
		return word, strings.TrimPrefix(rest, " ")
	}
	word, rest, _ = strings.Cut(s.Text(), " ")
	return word, rest
}

// Replacement reads an argument of the form `PATH OLD => NEW`.
func (s Step) Replacement() (path, before, after string) {
	path, rest := s.Cut()
	before, after, _ = strings.Cut(rest, " => ")
	return path, before, after
}

// List reads an argument of the form `A | B | C`.
func (s Step) List() []string { return strings.Split(s.Text(), " | ") }

// Int is the argument's word at index i as a number, or 0.
func (s Step) Int(i int) int {
	words := strings.Fields(s.Arg)
	if i >= len(words) {
		return 0
	}
	n, _ := strconv.Atoi(words[i])
	return n
}

// Plan turns `TITLE | STEP | STEP` into Markdown.
func (s Step) Plan() string {
	parts := s.List()
	return "# " + parts[0] + "\n\n- " + strings.Join(parts[1:], "\n- ")
}

// Task is one entry of a step list.
type Task struct{ Text, Status string }

// Tasks reads `[x] done | [>] running | waiting`, with ACP's status names.
func (s Step) Tasks() []Task {
	var tasks []Task
	for _, text := range s.List() {
		status := "pending"
		if rest, ok := strings.CutPrefix(text, "[x] "); ok {
			text, status = rest, "completed"
		} else if rest, ok := strings.CutPrefix(text, "[>] "); ok {
			text, status = rest, "in_progress"
		}
		tasks = append(tasks, Task{text, status})
	}
	return tasks
}

// Words yields the chunks of `stream N [RATE]`: "w1 ", "w2 " and so on, RATE a
// second or unpaced. With stamped, each is "w1@<Unix microseconds> ".
func (s Step) Words(stamped bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, rate := time.Now(), time.Duration(s.Int(1))
		for i := range s.Int(0) {
			if rate > 0 {
				time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / rate)))
			}
			word := fmt.Sprintf("w%d ", i+1)
			if stamped {
				word = fmt.Sprintf("w%d@%d ", i+1, time.Now().UnixMicro())
			}
			if !yield(word) {
				return
			}
		}
	}
}
