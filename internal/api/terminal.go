package api

// TerminalID names a running terminal.
type TerminalID struct {
	ID string `json:"id"`
}

// TerminalCursor says how much of a terminal's output a client has.
type TerminalCursor struct {
	Offset int64 `json:"offset" minimum:"0"`
}

// TerminalOutput is one server-sent event of a terminal. An empty one is a heartbeat.
type TerminalOutput struct {
	Data   []byte `json:"data,omitempty"`
	Offset int64  `json:"offset,omitempty" doc:"Ask from here after a reconnect"`
	Reset  bool   `json:"reset,omitempty" doc:"Output was missed: clear the screen first"`
	Ended  bool   `json:"ended,omitempty"`
}

// TerminalInput is typed text, a new size, or both.
type TerminalInput struct {
	Text string `json:"text,omitempty"`
	Cols uint16 `json:"cols,omitempty" maximum:"1000"`
	Rows uint16 `json:"rows,omitempty" maximum:"1000"`
}
