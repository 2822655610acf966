package filestest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// vocabulary is about as many distinct words as a large code base has.
const vocabulary = 50000

// Generator makes logs with the mix of lines that a recorded session has: about 300 bytes a line
// and one item for every 7 KB. The same seed gives the same logs.
type Generator struct {
	random *rand.Rand
	// ranks picks words as language does: a few very often, most seldom.
	ranks *rand.Zipf
	words []string
}

// NewGenerator returns a generator for a seed.
func NewGenerator(seed uint64) *Generator {
	g := &Generator{random: rand.New(rand.NewPCG(seed, seed))} //nolint:gosec // test data must repeat
	g.ranks = rand.NewZipf(g.random, 1.05, 2, vocabulary-1)
	for range vocabulary {
		word := make([]byte, 2+g.random.IntN(8))
		for i := range word {
			word[i] = "eeettaaooiinnsshrrdlcumwfgypbvk"[g.random.IntN(31)]
		}
		g.words = append(g.words, string(word))
	}
	return g
}

// Text returns n words.
func (g *Generator) Text(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = g.words[g.ranks.Uint64()]
	}
	return strings.Join(words, " ")
}

func (g *Generator) id() string {
	return fmt.Sprintf("%016x-%016x", g.random.Uint64(), g.random.Uint64())
}

// Turn adds a turn of nine items. With noise it also has the lines that are no items, as real logs do.
func (g *Generator) Turn(log *Log, noise bool) {
	prompt := g.id()
	log.Prompt(prompt, g.Text(40))
	var repeated bytes.Buffer
	for step := range 7 {
		if noise {
			g.noise(log, prompt)
		}
		start := log.Len()
		switch step {
		case 0, 2:
			log.Event("AgentThoughtBlockUpdatedEvent", Fields{"stepId": g.id(), "text": g.Text(28)})
			continue
		case 3, 5:
			before := g.Text(8) + "\n"
			change := Change("src/"+g.Text(1)+".go", before, before+g.Text(8)+"\n")
			log.Event("FileChangesBlockUpdatedEvent", Fields{"stepId": g.id(), "status": "COMPLETED", "details": g.Text(25), "changes": []Fields{change}})
		default:
			log.Command(g.id(), "go test ./"+g.Text(1), g.Text(35))
		}
		repeated.Write(log.Bytes()[start:])
	}
	if noise { // Junie writes its blocks again as a task ends
		log.Write(repeated.Bytes())
	}
	log.Reply(g.Text(70))
}

func (g *Generator) noise(log *Log, prompt string) {
	for range 15 {
		log.Event("AgentCurrentStatusUpdatedEvent", Fields{"status": "Sending LLM request"})
	}
	for _, model := range []string{"gpt-5", "gpt-5-nano", "claude-sonnet-5"} {
		log.Usage(model, g.random.IntN(2000), g.random.IntN(200))
	}
	for range 2 {
		log.Top("UserMessagesCommittedToHistory", Fields{"userMessageIds": []string{"prompt-" + prompt}}).
			Event("CurrentDirectoryUpdatedEvent", Fields{"currentDirectory": "/work/project"}).
			Environment("EXAMPLE_API_KEY", "sk-0123456789abcdef")
	}
	log.Event("ContextWindowReportEvent", Fields{"used": g.random.IntN(200000), "size": 1000000})
}

// UsualTurn adds a turn with the recorded mix of lines.
func (g *Generator) UsualTurn(log *Log) { g.Turn(log, true) }

func (g *Generator) lines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = "\t" + g.Text(1+g.random.IntN(10)) + "\n"
	}
	return lines
}

// EditingTurn also changes three lines of a file of 1,000. Junie logs both versions whole.
func (g *Generator) EditingTurn(log *Log) {
	g.Turn(log, true)
	lines := g.lines(1000)
	before := strings.Join(lines, "")
	for _, line := range g.lines(3) {
		lines[g.random.IntN(len(lines))] = line
	}
	change := Change("src/"+g.Text(1)+".go", before, strings.Join(lines, ""))
	log.Event("FileChangesBlockUpdatedEvent", Fields{"stepId": g.id(), "status": "COMPLETED", "changes": []Fields{change}})
}

// PrintingTurn also runs a command that prints 1,000 lines, all different.
func (g *Generator) PrintingTurn(log *Log) {
	g.Turn(log, true)
	log.Command(g.id(), "make "+g.Text(1), strings.Join(g.lines(1000), ""))
}

// StreamingTurn also runs a slow command, whose output so far is logged again after every 100 lines.
// Its last record is about as long as the longest seen in a real log.
func (g *Generator) StreamingTurn(log *Log) {
	g.Turn(log, true)
	step, command, lines := g.id(), "make "+g.Text(1), g.lines(4500)
	for printed := 100; printed < len(lines); printed += 100 {
		log.Printing(step, command, strings.Join(lines[:printed], ""))
	}
	log.Command(step, command, strings.Join(lines, ""))
}

// StatefulTurn also logs the agent's whole state after each of ten steps, as JSON inside a string.
func (g *Generator) StatefulTurn(log *Log) {
	g.Turn(log, true)
	var records []Fields
	for range 10 {
		for range 30 {
			records = append(records, Call(g.id(), "bash", Fields{"command": g.Text(5)}, Fields{"text": strings.Join(g.lines(20), "")}))
		}
		log.State(records)
	}
}

// ReadingTurn also reads 200 lines of each of six files. The log only names them, and the saved state has their text.
func (g *Generator) ReadingTurn(log *Log) {
	g.Turn(log, true)
	for range 6 {
		step, path := g.id(), "src/"+g.Text(1)+".go"
		log.Event("ViewFilesBlockUpdatedEvent", Fields{"stepId": step, "status": "COMPLETED", "files": []Fields{{"relativePath": path}}})
		log.Calls = append(log.Calls, Call(step, "open", Fields{"path": path}, Fields{"text": strings.Join(g.lines(200), "")}))
	}
}

// QuietSessions writes sessions of 108 items each, with no other lines, into a Junie home.
func (g *Generator) QuietSessions(t testing.TB, home string, count int) {
	for number := range count {
		log := NewLog()
		for range 12 {
			g.Turn(log, false)
		}
		g.save(t, log, home, number)
	}
}

func (g *Generator) save(t testing.TB, log *Log, home string, number int) (paths []string) {
	return log.Save(t, home, fmt.Sprintf("session-%05d", number), g.Text(6), fmt.Sprint("/work/project-", number%20))
}
