package api

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"reins/agents"
	"reins/internal/transcript"
)

// State says whether a tab needs the user.
type State string

// The states of a tab.
const (
	Idle    State = "idle"
	Working State = "working"
	Waiting State = "waiting"
)

// Tab is a conversation with an agent in a folder.
type Tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Agent string `json:"agent"`
	Dir   string `json:"dir"`
	State State  `json:"state" enum:"idle,working,waiting"`
	agents.Settings
	Run       agents.Run     `json:"run" enum:"acp,oneshot"`
	Context   agents.Context `json:"context"`
	UpdatedAt int64          `json:"updatedAt"`

	Turn     string           `json:"turn,omitempty" doc:"The id of the message that began the latest turn"`
	Stopping bool             `json:"stopping,omitempty"`
	Paused   bool             `json:"paused,omitempty" doc:"Queued messages are held until the user resumes the queue"`
	Unread   bool             `json:"unread,omitempty" doc:"A turn has ended since the user last looked"`
	Failed   bool             `json:"failed,omitempty" doc:"The latest turn failed"`
	Closed   bool             `json:"closed,omitempty"`
	Asking   *transcript.Item `json:"asking,omitempty" doc:"The oldest request that awaits an answer"`
}

// TabDetail is what only a tab's own screen needs.
type TabDetail struct {
	Offer       agents.Offer     `json:"offer" doc:"Its commands include Reins's own"`
	Steps       []agents.Step    `json:"steps,omitempty"`
	Usage       transcript.Usage `json:"usage"`
	Meters      []agents.Meter   `json:"meters,omitempty"`
	AutoCompact int64            `json:"autoCompact" doc:"The context size at which the tab compacts; 0 is off"`
	Warning     string           `json:"warning,omitempty" doc:"Why messages will fail as the tab is set now"`
}

// TabChange sets the fields that are present. A new tab takes the rest from the
// last tab in its folder.
type TabChange struct {
	Title  *string       `json:"title,omitempty" maxLength:"200"`
	Agent  *string       `json:"agent,omitempty"`
	Level  *agents.Level `json:"level,omitempty" enum:"ask,auto,full"`
	Plan   *bool         `json:"plan,omitempty"`
	Model  *string       `json:"model,omitempty"`
	Effort *string       `json:"effort,omitempty"`
	Trust  bool          `json:"trust,omitempty" doc:"Trust whatever the folder would run now"`
}

// NewTab asks for a tab.
type NewTab struct {
	TabChange
	Dir      string         `json:"dir"`
	Worktree *WorktreeSetup `json:"worktree,omitempty" doc:"Give the tab a git worktree of the folder, and a branch, of its own"`
}

// Adoption asks for a tab that continues one of an agent's past sessions.
type Adoption struct {
	Agent     string `json:"agent"`
	SessionID string `json:"sessionId"`
	Trust     bool   `json:"trust,omitempty"`
}

// MaxMessageBytes is more than any model takes in one message. Larger text goes as a file.
const MaxMessageBytes = 1 << 20

// Message is what a user sends to a tab. Reins's own slash commands are messages too.
type Message struct {
	ID          string                  `json:"id" minLength:"1" maxLength:"200" doc:"Made by the sender. Sending the same id again changes nothing."`
	Text        string                  `json:"text"`
	Queue       bool                    `json:"queue,omitempty" doc:"Wait for the running turn to end, even if the agent can be steered"`
	Attachments []transcript.Attachment `json:"attachments,omitempty" maxItems:"20"`
}

// TurnOutcome is what came of a message.
type TurnOutcome struct {
	Status transcript.Status `json:"status" doc:"Pending if the message is held in a paused queue"`
	Reply  string            `json:"reply"`
	Error  string            `json:"error,omitempty" doc:"Why the status is not done"`
}

// TabTranscript is a tab with all its items, in full.
type TabTranscript struct {
	Tab   Tab               `json:"tab"`
	Items []transcript.Item `json:"items"`
}

// Edit is the new text of a queued message.
type Edit struct {
	Text string `json:"text"`
}

// Answer replies to an approval, a plan or a question.
type Answer struct {
	Choice agents.Choice       `json:"choice,omitempty" enum:"allow,always,deny" doc:"On a plan, allow builds it"`
	Text   string              `json:"text,omitempty" doc:"Answers a question of one field; otherwise denies, and is sent as the next message"`
	Values map[string][]string `json:"values,omitempty" doc:"Answers a question, by field name"`
}

// TabPath returns the API path of a tab, or of something below it.
func TabPath(id string, below ...string) string {
	segments := append([]string{id}, below...)
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return "/api/tabs/" + strings.Join(segments, "/")
}

// Tabs lists the open tabs, or the closed ones.
func (c *Client) Tabs(ctx context.Context, closed bool) ([]Tab, error) {
	path := "/api/tabs"
	if closed {
		path += "?closed=true"
	}
	return Call[[]Tab](ctx, c, http.MethodGet, path, nil)
}
