package junie

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/jsondoc"
	"reins/internal/settings"
	"reins/internal/workspace"
)

const (
	braveOption, braveOff, braveAuto = "brave_mode", "off", "brave-auto"
	braveKey                         = "braveMode"
	braveFact                        = "junie/brave"

	// braveTimeout is short because other Junie tabs wait their turn.
	braveTimeout = 15 * time.Second
	// stopLag lets a change that is under way finish after Stop.
	stopLag = time.Second
	// Junie may save the mode a moment after it answers.
	saveLag, savePoll = 500 * time.Millisecond, 5 * time.Millisecond
)

// braveGuard keeps tabs from changing the level of the user's other Junie sessions.
// Junie saves brave mode in settings.json, and every later session starts from it.
type braveGuard struct {
	saved *settings.Settings

	// turn is held while the file is not as the note says. Unlike a mutex, Stop can end the wait for it.
	turn      chan struct{}
	processes atomic.Int32
}

// braveNote is kept on disk, so that a crash loses nothing. Values are JSON as Junie
// wrote them, since their spelling is not documented; empty means absent.
type braveNote struct {
	File string `json:"file"`
	// Own is the user's value, and Left the one that Reins left in its place.
	Own  string `json:"own"`
	Left string `json:"left"`
	// Changing is set while the file may hold a value that is neither.
	Changing bool `json:"changing"`
}

// KeepBraveMode notes the user's saved mode, for a caller that sets it while no tab can. After a crash, the next start gives it back.
func (a *Agent) KeepBraveMode(home string) (giveBack func(), err error) {
	_, err = a.brave.noteOwnValue(filepath.Join(home, "settings.json"))
	return a.brave.restore, err
}

func (g *braveGuard) enter() { g.processes.Add(1) }

func (g *braveGuard) leave() {
	if g.processes.Add(-1) > 0 {
		return
	}
	g.turn <- struct{}{}
	defer func() { <-g.turn }()
	if g.processes.Load() == 0 {
		g.restore()
	}
}

// set puts a session at Off or Auto, and leaves Off in the file either way.
func (g *braveGuard) set(ctx context.Context, session *acp.Session, home string, auto bool) error {
	off, wanted := braveOff, braveOff
	if option, _ := session.Option(braveOption); option.Boolean {
		off, wanted = "false", "false" // older builds have no Auto, so they ask
	} else if auto {
		wanted = braveAuto
	}
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	file := filepath.Join(home, "settings.json")
	before, err := readBrave(file)
	if err == nil && before != settings.Recall[braveNote](g.saved, braveFact).Left {
		session.Doubt(braveOption) // the user has changed the file, which a running Junie may follow
	}
	if session.IsSet(braveOption, wanted) {
		return nil
	}
	limit, lag := agents.Patience(g.saved, braveTimeout), agents.Patience(g.saved, saveLag)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %s", limit))
	defer cancel()
	note, err := g.noteOwnValue(file)
	if err != nil {
		return fmt.Errorf("cannot keep Junie's saved brave mode safe, so the message was not sent: %w", err)
	}
	if err := setOrEnd(ctx, session, off); err != nil {
		return err
	}
	if !strings.EqualFold(strings.Trim(before, `"`), off) {
		awaitSave(session, lag, file, before)
	}
	if note.Left, err = readBrave(file); err != nil {
		return err
	}
	if wanted != off {
		err = setOrEnd(ctx, session, wanted)
		awaitSave(session, lag, file, note.Left)
		if err := errors.Join(err, writeBrave(file, note.Left)); err != nil {
			return err
		}
	}
	note.Changing = false
	return g.saved.Remember(braveFact, note)
}

// setOrEnd ends a Junie that has not answered soon after ctx has ended, since it could save the value at any later time.
func setOrEnd(ctx context.Context, session *acp.Session, value string) error {
	waiting, giveUp := context.WithCancelCause(context.WithoutCancel(ctx))
	defer giveUp(nil)
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopLag, func() { giveUp(context.Cause(ctx)) }) })()
	err := session.SetOption(waiting, braveOption, value)
	if err != nil && waiting.Err() != nil {
		session.Conn.Process.Stop(0)
		session.Conn.Close()
	}
	return err
}

func (g *braveGuard) noteOwnValue(file string) (braveNote, error) {
	note := settings.Recall[braveNote](g.saved, braveFact)
	current, err := readBrave(file)
	if err != nil {
		return note, err
	}
	if note.File != file || !note.Changing && current != note.Left {
		note = braveNote{File: file, Own: current}
	}
	note.Changing = true
	return note, g.saved.Remember(braveFact, note)
}

// awaitSave gives Junie time to replace a value in the file.
func awaitSave(session *acp.Session, lag time.Duration, file, old string) {
	for deadline := time.Now().Add(lag); time.Now().Before(deadline); {
		if current, err := readBrave(file); err == nil && current != old {
			return
		}
		select {
		case <-time.After(savePoll):
		case <-session.Conn.Ended():
			return
		}
	}
}

// restore gives the user's own value back, unless they have changed it meanwhile.
func (g *braveGuard) restore() {
	note := settings.Recall[braveNote](g.saved, braveFact)
	if note.File == "" {
		return
	}
	current, err := readBrave(note.File)
	if err == nil && (note.Changing || current == note.Left) {
		err = writeBrave(note.File, note.Own)
	}
	if err == nil {
		err = g.saved.Remember(braveFact, braveNote{})
	}
	if err != nil {
		slog.Error("cannot give Junie's saved brave mode back; will try again", "file", note.File, "cause", err)
	}
}

func readBrave(file string) (string, error) {
	doc, err := jsondoc.Read(file)
	if err != nil || !doc.Get(braveKey).Exists() {
		return "", err
	}
	return string(doc.Get(braveKey).Raw()), nil
}

func writeBrave(file, value string) error {
	if current, err := readBrave(file); err != nil || current == value {
		return err
	}
	doc, err := jsondoc.Read(file)
	if err != nil {
		return err
	}
	if value == "" {
		doc.Remove(braveKey)
	} else if err := doc.Set(jsondoc.Raw(value), braveKey); err != nil {
		return err
	}
	return workspace.WriteFile(file, doc.Bytes(), 0o600)
}
