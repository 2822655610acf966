package junie

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"reins/agents"
	"reins/agents/acp"
	"reins/agents/junie/files"
)

const (
	// logPoll is how often the session's log is read while it is the only sign of a turn's end.
	logPoll = 100 * time.Millisecond
	// logLag is how far the log may be behind the wire.
	logLag = time.Second
	// answerTimeout bounds a question that needs no model.
	answerTimeout = 15 * time.Second
)

func (d *dialect) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	if prompt.Compact {
		if !d.Session.HasCommand(ctx, "compress") {
			return agents.Outcome{}, agents.ErrCannotCompact
		}
		prompt.Text = "/compress"
	}
	text := strings.TrimSpace(prompt.Text)
	d.note(func(turn *turnNotes) {
		*turn = turnNotes{logStart: logSize(d.logPath()), compacts: prompt.Compact, readsStats: text == "/stats" || text == "/usage"}
	})
	outcome, err := d.Session.Turn(ctx, prompt)
	if outcome.Stopped {
		return outcome, nil
	}
	// Junie reports most failures as a cancelled turn, with the reason apart from it.
	reason := d.note(nil).failure
	if reason == "" && errors.Is(err, acp.ErrUnexplainedCancel) {
		reason = d.loggedFailure(ctx)
	}
	if reason != "" && (err == nil || errors.Is(err, acp.ErrUnexplainedCancel)) {
		err = errors.New(reason)
	}
	if err != nil {
		err = d.explain(err)
	}
	return outcome, err
}

func (d *dialect) logPath() string { return files.LogPath(d.home, d.Session.ID()) }

func logSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// followLog reads the log from the start of the turn until done says so, or ctx ends.
func (d *dialect) followLog(ctx context.Context, done func(*files.Reader) bool) *files.Reader {
	log := &files.Reader{State: files.State{Offset: d.note(nil).logStart}}
	for {
		_ = log.ReadFile(ctx, d.logPath(), nil) // one that is not there shows nothing, and is tried again
		if done(log) {
			return log
		}
		select {
		case <-time.After(logPoll):
		case <-d.Session.Conn.Ended():
			return log
		case <-ctx.Done():
			return log
		}
	}
}

func (d *dialect) loggedFailure(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, logLag)
	defer cancel()
	return d.followLog(ctx, func(log *files.Reader) bool { return log.Task.Failure != "" }).Task.Failure
}

// AwaitUnownedTurn goes by the log, since nothing on the wire is known to end such a turn. It is
// over when the log has gone past the task that the turn's own prompt began. Where the log
// does not say, Junie's silence does.
func (d *dialect) AwaitUnownedTurn(ctx context.Context, idle <-chan struct{}) error {
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-idle:
			cancel()
		case <-watching.Done():
		}
	}()
	wanted := d.note(func(turn *turnNotes) { turn.unowned++ }).unowned + 1
	log := d.followLog(watching, func(log *files.Reader) bool {
		turn, silence := d.note(nil), d.Session.Silence()
		if log.Task.Running {
			return turn.answered && silence > acp.UnownedPatience
		}
		return log.Tasks >= wanted && log.Task.State != "" || turn.answered && silence > logLag || silence > acp.UnownedPatience
	})
	d.note(func(turn *turnNotes) { turn.answered = false })
	// Any answer follows all that Junie sent before it, so the turn's last words are in.
	ctx, giveUp := context.WithTimeout(ctx, answerTimeout)
	defer giveUp()
	_, err := d.Session.Conn.Call(ctx, "session/list", acp.Object{"cwd": d.Session.Launch.Dir})
	select {
	case <-d.Session.Conn.Ended():
		return err
	default:
	}
	if log.Task.Failure != "" {
		return errors.New(log.Task.Failure)
	}
	return nil
}
