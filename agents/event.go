package agents

import "reins/internal/transcript"

// Event is something that a session reports. Its ids are the agent's own, and unique within a turn.
type Event interface{ event() }

// Chunk is streamed text. Chunks in a row with the same ID, Kind and Parent are one item.
type Chunk struct {
	ID     string
	Kind   transcript.Kind
	Text   string
	Parent string
}

// Shown is the whole present state of an item, such as a tool call.
type Shown struct {
	Item transcript.Item
	// Dir and Paths are as in a Permission, where the agent has given them.
	Dir   string
	Paths []string
}

// Request is an approval, a plan or a question that the agent waits on.
type Request struct {
	Item transcript.Item
	// Permission is set where the level may answer for the user.
	Permission *Permission
	// Answer is called once, and does not block.
	Answer func(Answer)
}

// Permission is what a tool asks to do.
type Permission struct {
	Action  transcript.Action
	Command string
	// Dir is where the command would run, if the agent says.
	Dir   string
	Paths []string
}

// Choice is the gist of an answer.
type Choice string

// The choices. On a plan, Allow builds it. Cancel is for a turn that is being stopped.
const (
	Allow  Choice = "allow"
	Always Choice = "always"
	Deny   Choice = "deny"
	Cancel Choice = "cancel"
)

// Answer replies to a Request.
type Answer struct {
	Choice Choice
	// Values answers a question, by field name.
	Values map[string][]string
}

// Withdrawn says that the agent no longer waits on a request.
type Withdrawn struct{ ID string }

// Identified gives the id by which the session can be continued. Empty means that it cannot.
type Identified struct{ SessionID string }

// Began says that the agent has the prompt, so that the turn can be steered.
type Began struct{}

// OwnWork says that the agent has gone on with no prompt, as when a background command ends. Stop does not wait.
type OwnWork struct{ Stop func() }

// OwnWorkEnded follows each OwnWork.
type OwnWorkEnded struct{}

// Titled is the agent's name for the conversation.
type Titled struct{ Title string }

// Context is how full the model's window is, in tokens.
type Context struct {
	Used int64 `json:"used"`
	Size int64 `json:"size"`
}

// Meter is one figure of the user's account, such as a balance or a quota.
type Meter struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Steps is the agent's list of steps, whole.
type Steps []Step

// Step is one entry of a plan in progress.
type Step struct {
	Text   string            `json:"text"`
	Status transcript.Status `json:"status" enum:"pending,running,done"`
}

// Notice is a line about the session, as opposed to the agent's words. Notices with the same id are one.
func Notice(id, text string) Shown {
	return Shown{Item: transcript.Item{ID: id, Kind: transcript.Notice, Status: transcript.Done, Text: text}}
}

// Compacted says that the agent has shortened its context.
func Compacted(id string) Shown { return Notice(id, "Context compacted") }

// Widened says that the agent has moved to a wider level than it was set to.
type Widened struct{ Mode string }

// Exited says that the agent's process has ended by itself.
type Exited struct{}

// Offer is what a running agent offers: its menus and its abilities.
type Offer struct {
	Models   []Model   `json:"models,omitempty"`
	Model    string    `json:"model,omitempty" doc:"The model in use"`
	Effort   string    `json:"effort,omitempty" doc:"The effort in use"`
	Commands []Command `json:"commands,omitempty"`
	Steer    bool      `json:"steer"`
	Images   bool      `json:"images"`
	Fork     bool      `json:"fork"`
	Plan     bool      `json:"plan"`
	Reason   string    `json:"reason,omitempty" doc:"Why the missing abilities are missing"`
}

// Model is one entry of the model menu.
type Model struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Group   string   `json:"group,omitempty"`
	Efforts []string `json:"efforts,omitempty" doc:"Known once the model has been chosen"`
}

// Command is one entry of the slash menu.
type Command struct {
	Name        string `json:"name" doc:"Without the slash"`
	Description string `json:"description"`
	Hint        string `json:"hint,omitempty"`
}

func (Chunk) event()        {}
func (Shown) event()        {}
func (Request) event()      {}
func (Withdrawn) event()    {}
func (Identified) event()   {}
func (OwnWork) event()      {}
func (OwnWorkEnded) event() {}
func (Began) event()        {}
func (Titled) event()       {}
func (Context) event()      {}
func (Meter) event()        {}
func (Steps) event()        {}
func (Widened) event()      {}
func (Exited) event()       {}
func (Offer) event()        {}
