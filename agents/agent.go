// Package agents is what the rest of Reins knows of a coding agent: how to find it,
// open a session with it, and follow what it does. Quirks stay in each agent's profile.
package agents

import (
	"context"

	"reins/internal/proc"
	"reins/internal/transcript"
)

// Agent is one coding agent's profile.
type Agent interface {
	Info() Info
	// Locate returns the path of the agent's program, or a fault that says where it looked.
	Locate(env proc.Env) (string, error)
	// Loads lists what the agent would run, unasked, because of the files in dir.
	Loads(dir string) ([]Load, error)
	// Open starts the agent. The session has no settings until Configure is called.
	Open(ctx context.Context, launch Launch) (Session, error)
}

// Info describes an agent before it runs.
type Info struct {
	ID     string     `json:"id"`
	Name   string     `json:"name"`
	Levels LevelLines `json:"levels"`
	// Judges is set if the agent has an Auto of its own, so that what it asks there goes to the user.
	Judges bool `json:"-"`
	// EditsUnasked lists the levels at which it may change the project's files without asking.
	EditsUnasked []Level `json:"-"`
	// Preference ranks the installed agents for a first tab; the highest is chosen.
	Preference int `json:"-"`
	// Keys names the environment variables that hold its model keys.
	Keys []string `json:"keys,omitempty"`
	// Package is the npm package that installs it, and Program the command that this provides.
	Package string `json:"-"`
	Program string `json:"-"`
}

// LevelLines says in a line what the agent does at each level.
type LevelLines struct {
	Ask  string `json:"ask"`
	Auto string `json:"auto"`
	Full string `json:"full"`
}

// Load is something in a project that an agent would run or obey when it starts there.
type Load struct {
	File string `json:"file" doc:"Relative to the folder"`
	Name string `json:"name"`
	Runs string `json:"runs" doc:"The command or address"`
	// Source is the whole definition. A change anywhere in it asks for trust again.
	Source string `json:"-"`
}

// Launch is all that an agent needs to open a session.
type Launch struct {
	// Tab is the id of the tab that the session is for, or empty for a probe or a side question.
	Tab string
	Dir string
	// SessionID names the session to continue. Empty starts a new one.
	SessionID string
	// SessionCost is the running total that the session last reported.
	SessionCost float64
	// Fork continues a copy of that session instead.
	Fork bool
	// ForkAt is a cursor from an Outcome of that session. The copy ends there, or Open fails with ErrSessionGone.
	ForkAt   string
	Run      Run
	Settings Settings
	// Emit receives the session's events in order. It may block, which holds the agent back.
	Emit func(Event)

	// The Catalog fills in the rest.

	Path       string
	Env        proc.Env
	Args       []string
	MCP        []MCPServer
	Hook       *Hook
	Supervisor *proc.Supervisor
}

// Hook asks an agent that has hooks to run `reins hook` before each edit.
type Hook struct {
	// Program is the path of reins.
	Program string
	// Dir is a folder outside the project, for any file that this takes.
	Dir string
}

// MCPServer is a local MCP server that Reins adds to a session.
type MCPServer struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string
}

// RunChooser is an agent that can also work by one-shot runs.
type RunChooser interface {
	// ChooseRun says how a tab should run now. For a new tab, current is empty.
	ChooseRun(hasKey bool, current Run, settings Settings) Run
}

// Librarian is an agent whose past sessions can be listed and adopted.
type Librarian interface {
	// Sessions lists past sessions. The launch has no Dir or SessionID.
	Sessions(ctx context.Context, launch Launch) ([]PastSession, error)
	// Replay yields the conversation of launch.SessionID in order. A later item replaces
	// an earlier one with the same id. It reports whether the session looks open elsewhere.
	Replay(ctx context.Context, launch Launch, yield func(transcript.Item) error) (openElsewhere bool, err error)
}

// PastSession is a session that an agent can continue.
type PastSession struct {
	Agent     string `json:"agent"`
	SessionID string `json:"sessionId"`
	Title     string `json:"title"`
	Dir       string `json:"dir"`
	UpdatedAt int64  `json:"updatedAt"`
	Tab       string `json:"tab,omitempty" doc:"The tab that already holds it"`
}
