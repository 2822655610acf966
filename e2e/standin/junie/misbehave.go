package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"reins/e2e/standin/script"
)

const crashExit = 3

func die(_ *turn, s script.Step) {
	fmt.Fprintln(os.Stderr, cmp.Or(s.Text(), "java.lang.OutOfMemoryError: Java heap space"))
	os.Exit(crashExit)
}

func dieMidLine(t *turn, s script.Step) {
	emit([]byte(`{"method":"session/update","params":{"sessionId":"` + t.id + `","upd`))
	die(t, s)
}

func junk(_ *turn, s script.Step) {
	emit([]byte(cmp.Or(s.Text(), "WARNING: \x1b[31mnot JSON\x1b[0m \xff\n\n[1,2]\n{\"jsonrpc\":") + "\n"))
}

func closeStdout(t *turn, s script.Step) {
	check(os.Stdout.Close())
	t.wait(nil, s)
}

// filler is size bytes of text in short lines.
func filler(size int) string {
	const line = "0123456789 abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXY\n"
	return strings.Repeat(line, size/len(line)+1)[:size]
}

func fillStderr(_ *turn, s script.Step) { fmt.Fprint(os.Stderr, filler(s.Int(0))) }

// flood sends `flood N BYTES`: N chunks of one reply, each on one line. The bulk verbs skip the session log.
func (t *turn) flood(s script.Step) {
	id, text := newID(), filler(s.Int(1))
	for i := 0; i < s.Int(0) && t.ctx.Err() == nil; i++ {
		t.chunk(id, finalAnswer, text)
	}
}

// outputs sends `outputs N BYTES`: N finished commands with that much output each.
func (t *turn) outputs(s script.Step) {
	text := filler(s.Int(1))
	for i := 0; i < s.Int(0) && t.ctx.Err() == nil; i++ {
		t.finishedCommand(fmt.Sprintf("output %d", i+1), text)
	}
}

// items sends `items N [SEED]`: replies "item 1", "item 3", ... with commands "item 2", "item 4", ...
// between them. With a seed, each has a body of the usual size too.
func (t *turn) items(s script.Step) {
	write, body := script.NewWriter(s.Int(1)), min(s.Int(1), 1)
	for i := 1; i <= s.Int(0) && t.ctx.Err() == nil; i++ {
		if text := fmt.Sprintf("item %d", i); i%2 == 0 {
			t.finishedCommand(text, write.Lines(body*write.IntN(30)))
		} else {
			t.chunk(newID(), finalAnswer, text+"\n\n"+write.Markdown(body*write.IntN(120)))
		}
	}
}

func (t *turn) finishedCommand(command, output string) {
	t.update("tool_call", object{
		"toolCallId": newID(), "title": command, "kind": "execute", "status": "completed", "content": []object{}, "locations": []object{},
		"rawInput": object{"command": command, "cwd": t.dir}, "rawOutput": object{"output": output, "exitCode": 0},
	})
}
