package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reins/internal/transcript"
)

// Level is how much an agent may do without asking.
type Level string

// The levels, from the narrowest.
const (
	Ask  Level = "ask"
	Auto Level = "auto"
	Full Level = "full"
)

// Wider reports whether l allows more than other.
func (l Level) Wider(other Level) bool {
	order := []Level{Ask, Auto, Full}
	return slices.Index(order, l) > slices.Index(order, other)
}

// Run is the way an agent is driven.
type Run string

// The ways to run. A one-shot run is a process for each message; it asks for no approval.
const (
	ACP     Run = "acp"
	OneShot Run = "oneshot"
)

// Settings are a tab's choices. An empty model or effort leaves the agent's default.
type Settings struct {
	Level  Level  `json:"level" enum:"ask,auto,full"`
	Plan   bool   `json:"plan"`
	Model  string `json:"model"`
	Effort string `json:"effort"`
}

// AllowsMore reports whether s lets an agent do anything unasked that other does not.
func (s Settings) AllowsMore(other Settings) bool {
	return s.Level.Wider(other.Level) || other.Plan && !s.Plan
}

// ErrRestart is Configure's answer to settings that take effect only in a new process.
var ErrRestart = errors.New("the agent must restart for these settings")

// ErrCannotCompact is Prompt's answer where the agent has no way to shorten its context.
var ErrCannotCompact = errors.New("the agent cannot compact its context")

// ErrSessionGone means that the agent no longer has the session that it was asked to continue.
var ErrSessionGone = errors.New("the agent no longer has this session")

// Session is a running conversation with an agent. Its methods may be called concurrently.
type Session interface {
	// Configure applies the settings and returns once the agent has confirmed them.
	Configure(ctx context.Context, settings Settings) error
	// Prompt runs one turn, with all that was steered into it, and returns when it has ended.
	// Cancelling ctx asks the agent to stop; Prompt still waits for it.
	Prompt(ctx context.Context, prompt Prompt) (Outcome, error)
	// Steer adds to the running turn. It reports false if the agent did not take the prompt.
	Steer(ctx context.Context, prompt Prompt) (bool, error)
	// Measure asks the agent for the account's figures, which arrive as Meter events. Call it between turns.
	Measure(ctx context.Context)
	// Busy reports whether commands that the agent started are still running.
	Busy() bool
	// Close ends the agent's process and all that it started.
	Close()
}

// Prompt is a message to an agent.
type Prompt struct {
	// Preface is context from Reins that goes in front of the user's words.
	Preface string
	Text    string
	Files   []File
	// Compact asks the agent to shorten its context, in place of a message.
	Compact bool
	// AfterStop is set if the turn before this one was stopped or cut short.
	AfterStop bool
}

// Whole returns the preface and the text as one message.
func (p Prompt) Whole() string {
	if p.Preface == "" {
		return p.Text
	}
	return p.Preface + "\n\n" + p.Text
}

// File is an attachment on disk.
type File struct {
	Name string
	Type string
	Path string
}

// IsImage reports whether a media type is one of the images that models take.
func IsImage(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType)
}

// Outcome is how a turn ended, where it did not fail.
type Outcome struct {
	Stopped bool
	Usage   transcript.Usage
	// SessionCost is the agent's running total, for the next Launch.
	SessionCost float64
	// Cursor names the end of this turn, if the agent can later fork the session there.
	Cursor string
}

// Failure is an error that the user can mend in one step.
type Failure struct { //nolint:errname // the word that the transcript and the docs use
	Text   string
	Remedy transcript.Remedy
	// Refused is set if the agent definitely did nothing with the message, so that it may go again by another Run.
	Refused bool
}

func (f *Failure) Error() string { return f.Text }

// NotLoggedIn returns the failure for a missing or refused login, with the agent's own words.
func NotLoggedIn(agent Info, detail string) error {
	return &Failure{Remedy: transcript.LogIn, Refused: true, Text: fmt.Sprintf(
		"%s is not logged in. Log in with /login or `reins login %s`, then retry.\n%s", agent.Name, agent.ID, detail)}
}
