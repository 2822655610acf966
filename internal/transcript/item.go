// Package transcript holds conversations and their items: the model, storage,
// paging and live changes. A tab is a live conversation.
package transcript

import "reins/internal/workspace"

// Kind says what an item is.
type Kind string

// The kinds of item.
const (
	User     Kind = "user"
	Reply    Kind = "reply"
	Thought  Kind = "thought"
	Tool     Kind = "tool"
	Approval Kind = "approval"
	Question Kind = "question"
	Plan     Kind = "plan"
	Notice   Kind = "notice"
	Error    Kind = "error"
)

// Status says how far an item has come. A user's message is pending while it is
// queued and running during its turn; a request is pending until it is answered.
type Status string

// The statuses of an item.
const (
	Pending     Status = "pending"
	Running     Status = "running"
	Done        Status = "done"
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
	Allowed     Status = "allowed"
	Denied      Status = "denied"
)

// Open reports whether more is expected of the item.
func (s Status) Open() bool { return s == Pending || s == Running }

// Action says what a tool does.
type Action string

// The actions that Reins treats specially. Agents may report others.
const (
	Execute Action = "execute"
	Read    Action = "read"
	Search  Action = "search"
	Edit    Action = "edit"
	Delete  Action = "delete"
	Move    Action = "move"
	Fetch   Action = "fetch"
	// Delegate is a child agent, or a side question. Its items name it as their parent.
	Delegate Action = "delegate"
	Other    Action = "other"
)

// Remedy names the one step that mends an error, for the page to offer.
type Remedy string

// The remedies. Each ends with sending the failed message again.
const (
	Retry     Remedy = "retry"
	LogIn     Remedy = "login"
	SetFull   Remedy = "full"
	LeavePlan Remedy = "planOff"
	Trust     Remedy = "trust"
)

// Item is one entry of a transcript.
type Item struct {
	ID     string `json:"id"`
	Seq    int64  `json:"seq" doc:"Position in the transcript. A queued message moves to the end when it is sent."`
	At     int64  `json:"at,omitempty" doc:"Milliseconds since 1970"`
	Kind   Kind   `json:"kind" enum:"user,reply,thought,tool,approval,question,plan,notice,error"`
	Status Status `json:"status" enum:"pending,running,done,failed,interrupted,allowed,denied"`
	Text   string `json:"text"`
	Parent string `json:"parent,omitempty" doc:"The id of the child agent's card that this item belongs under"`

	Attachments []Attachment `json:"attachments,omitempty"`
	Bookmark    *Bookmark    `json:"bookmark,omitempty" doc:"On a user's message: where the agent itself can go back to just before it"`

	Title    string           `json:"title,omitempty"`
	Action   Action           `json:"action,omitempty"`
	Command  string           `json:"command,omitempty"`
	Input    string           `json:"input,omitempty" doc:"A tool's arguments as JSON, where it is neither a command nor an edit"`
	Output   string           `json:"output,omitempty"`
	ExitCode *int             `json:"exitCode,omitempty"`
	Diffs    []workspace.Diff `json:"diffs,omitempty"`

	Always     string  `json:"always,omitempty" doc:"What Always allow will save; absent where it is not offered"`
	Note       string  `json:"note,omitempty" doc:"A line to show under the item"`
	Fields     []Field `json:"fields,omitempty"`
	Answer     string  `json:"answer,omitempty"`
	AnsweredBy string  `json:"answeredBy,omitempty"`

	Remedy  Remedy `json:"remedy,omitempty" enum:"retry,login,full,planOff,trust"`
	Message string `json:"message,omitempty" doc:"The message that an error or a side question belongs to, or whose turn a steered message joined"`

	Clipped bool `json:"clipped,omitempty" doc:"Output or diffs were cut short; fetch the item for all of it"`
}

// Printed returns the item as commands print it, where a tool has its fields even if they are empty.
func (item Item) Printed() any {
	if item.Kind != Tool {
		return item
	}
	return struct {
		Item
		Title  string           `json:"title"`
		Output string           `json:"output"`
		Diffs  []workspace.Diff `json:"diffs"`
	}{item, item.Title, item.Output, append([]workspace.Diff{}, item.Diffs...)}
}

// Attachment is a file that goes with a message.
type Attachment struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Type string `json:"type"`
}

// Bookmark is a place in an agent's session from which a copy of it can go on.
type Bookmark struct {
	Agent   string `json:"agent"`
	Session string `json:"session"`
	Cursor  string `json:"cursor"`
}

// Field is one part of a question. With no options it takes free text.
type Field struct {
	Name     string   `json:"name"`
	Label    string   `json:"label"`
	Options  []Option `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	Required bool     `json:"required,omitempty"`
	Default  []string `json:"default,omitempty" doc:"The answer that the agent proposes"`
	// Check, if set, says what is wrong with a typed answer. It is not stored: a question does not outlive its agent.
	Check func(answer string) error `json:"-"`
}

// Option is one answer that a field offers.
type Option struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Usage counts tokens and their cost in US dollars. Input leaves out cached tokens.
type Usage struct {
	Input      int64   `json:"input"`
	CacheRead  int64   `json:"cacheRead"`
	CacheWrite int64   `json:"cacheWrite"`
	Output     int64   `json:"output"`
	Cost       float64 `json:"cost"`
}

// maxDollars is far more than any session costs.
const maxDollars = 1e9

// Dollars returns a cost that an agent reported, or 0 if it cannot be one. JSON cannot
// hold an infinite number, so a single one would stop every list of tabs from being sent.
func Dollars(reported float64) float64 {
	if reported >= 0 && reported <= maxDollars {
		return reported
	}
	return 0
}

// Plus returns the sum of two counts.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Input + other.Input, u.CacheRead + other.CacheRead, u.CacheWrite + other.CacheWrite, u.Output + other.Output, u.Cost + other.Cost}
}

// Spending is the usage of one model at one time.
type Spending struct {
	Usage
	At    int64
	Agent string
	Model string
}
