package junie

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"reins/agents"
	"reins/agents/acp"
	"reins/agents/junie/files"
	"reins/internal/transcript"
)

const (
	// logPoll is how often the session's log is read while it is the only sign of a turn's end.
	logPoll = 100 * time.Millisecond
	// logLag is how far the log may be behind the wire.
	logLag = time.Second
	// logPatience is how long Junie may be silent in a task that the log does not account for.
	logPatience = 20 * time.Second
	// answerTimeout bounds a question that needs no model.
	answerTimeout = 15 * time.Second

	invalidParams   = -32602
	notAvailable    = -32002
	noModelProvider = -32012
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
	wanted := d.note(func(turn *turnNotes) { turn.unowned, turn.heard = turn.unowned+1, time.Now() }).unowned + 1
	log := d.followLog(watching, func(log *files.Reader) bool {
		turn := d.note(nil)
		silence := time.Since(turn.heard)
		if log.Task.Running {
			return turn.answered && silence > logPatience
		}
		return log.Tasks >= wanted && log.Task.State != "" || turn.answered && silence > logLag || silence > logPatience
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

// explain recognises the failures that have a remedy. It is given errors and failure records, never reply text.
func (d *dialect) explain(err error) error {
	text := err.Error()
	refusal, _ := errors.AsType[*acp.Error](err)
	_, hasModels := d.Session.Option(acp.ModelOption)
	noModel := refusal != nil && (refusal.Code == noModelProvider || refusal.Code == notAvailable && refusal.Data.Get("reason").Str == "model_not_available")
	if refusal != nil {
		text += refusal.Data.Raw
	}
	switch {
	case noModel && hasModels:
		return fmt.Errorf("%w; choose another model", err)
	case d.note(nil).ranTool:
		return err
	case noModel || lacksSubscription(text):
		return d.withoutSubscription()
	case strings.Contains(text, "401 Unauthorized") || strings.Contains(text, "Authorization failed"):
		return d.Session.NotLoggedIn(err.Error())
	}
	return sessionGone(err)
}

func lacksSubscription(text string) bool {
	return slices.ContainsFunc([]string{"NO_LICENSE", "No active JetBrains AI subscription", "subscription was found for this account"},
		func(words string) bool { return strings.Contains(text, words) })
}

func (d *dialect) withoutSubscription() error {
	const lack = "This Junie account has no JetBrains AI subscription. "
	if d.agent.settings.Get(RunKey) != autoRun || hasKey(d.Session.Launch.Env) {
		return &agents.Failure{Refused: true, Remedy: transcript.LogIn, Text: "Junie needs a JetBrains AI subscription or a model key for a full session. Use /login to change account or add a key."}
	}
	d.agent.noteUnsubscribed(true)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.settings.Plan {
		return &agents.Failure{Refused: true, Remedy: transcript.LeavePlan, Text: lack + "Turn Plan off to use the free model, which runs only at Full."}
	}
	return &agents.Failure{Refused: true, Remedy: transcript.SetFull, Text: lack + "The free model runs only at Full, with no approvals. Set this tab to Full to use it."}
}

// sessionGone recognises the late error of a session that Junie loaded without having it.
func sessionGone(err error) error {
	refusal, ok := errors.AsType[*acp.Error](err)
	if ok && refusal.Code == invalidParams && strings.HasPrefix(refusal.Message, "Session ") && strings.Contains(refusal.Message, "not found") {
		return agents.ErrSessionGone
	}
	return err
}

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
