package junie

import (
	"cmp"
	"context"
	"strings"

	"reins/agents"
)

// Measure asks for /stats, which costs nothing, and shows only its figures.
func (d *dialect) Measure(ctx context.Context) {
	var command string
	for _, name := range []string{"stats", "usage"} {
		if d.Session.HasCommand(ctx, name) {
			command = cmp.Or(command, "/"+name)
		}
	}
	if command == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, d.Session.Close)()
	d.note(func(turn *turnNotes) { *turn = turnNotes{readsStats: true, hidden: true} })
	_, _ = d.Session.Turn(ctx, agents.Prompt{Text: command}) // the meters stay as they were
}

func (d *dialect) emitStats(reply string) {
	for line := range strings.Lines(reply) {
		name, text, _ := strings.Cut(line, ":")
		if name = strings.Trim(name, "-*# "); name == "License" || name == "Balance left" {
			d.Session.Emit(agents.Meter{Name: name, Text: strings.Trim(text, "* \r\n")})
		}
	}
}
