package filestest

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Shape is a kind of history that an import may meet.
type Shape struct {
	// Name follows a size, as in "250 MB with long outputs".
	Name string
	// write adds one conversation, stopping early once it has room bytes, and returns the paths of its files.
	write func(g *Generator, t testing.TB, home string, number, room int) []string
}

const usualSessionBytes = 500_000

// Usual has the mix of lines of a recorded session.
var Usual = Shape{"with the usual mix", sessions((*Generator).UsualTurn, usualSessionBytes)}

// Unusual are the shapes that each press on one part of an import.
var Unusual = []Shape{
	{"in one log", sessions((*Generator).UsualTurn, math.MaxInt)},
	{"in one-turn logs", sessions((*Generator).UsualTurn, 1)},
	{"with large files", sessions((*Generator).EditingTurn, usualSessionBytes)},
	{"with long outputs", sessions((*Generator).PrintingTurn, usualSessionBytes)},
	{"with running commands", sessions((*Generator).StreamingTurn, 1)},
	{"with agent states", sessions((*Generator).StatefulTurn, 1)},
	{"with saved states", sessions((*Generator).ReadingTurn, usualSessionBytes)},
	{"in IDE chains", chains(10)},
	{"in one IDE chain", chains(math.MaxInt)},
}

func sessions(turn func(*Generator, *Log), sessionBytes int) func(*Generator, testing.TB, string, int, int) []string {
	return func(g *Generator, t testing.TB, home string, number, room int) []string {
		log := NewLog()
		for log.Len() < min(sessionBytes, room) {
			turn(g, log)
		}
		return g.save(t, log, home, number)
	}
}

func chains(tasks int) func(*Generator, testing.TB, string, int, int) []string {
	return func(g *Generator, t testing.TB, home string, _, room int) []string {
		return g.chain(t, filepath.Join(home, ".matterhorn"), func(written, bytes int) bool { return written == tasks || bytes >= room })
	}
}

// Fill writes so many bytes of conversations into a Junie home, which must be an IDE root too.
func (s Shape) Fill(t testing.TB, seed uint64, home string, bytes int) (conversations int, paths []string) {
	for g := NewGenerator(seed); bytes > 0; conversations++ {
		for _, path := range s.write(g, t, home, conversations, bytes) {
			info, err := os.Stat(path)
			require.NoError(t, err)
			paths, bytes = append(paths, path), bytes-int(info.Size())
		}
	}
	return conversations, paths
}
