package api

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/http"
	"slices"

	"reins/agents"
)

// AgentsTopic is touched when anything on the Agents card changes.
const AgentsTopic = "agents"

// AgentLogin is how an agent is paid for.
type AgentLogin struct {
	Text        string     `json:"text" doc:"The state in a few words, such as not logged in"`
	Account     bool       `json:"account" doc:"Logged in with an account, keys aside"`
	OwnProvider bool       `json:"ownProvider,omitempty" doc:"It is pointed at a provider that needs no login"`
	CanLogIn    bool       `json:"canLogIn"`
	Checking    bool       `json:"checking,omitempty"`
	Problem     string     `json:"problem,omitempty" doc:"Why the last check failed"`
	Keys        []KeyPlace `json:"keys,omitempty"`
	Contested   bool       `json:"contested,omitempty" doc:"It has a subscription and a key; agentKey.<agent> chooses"`
	Flow        *LoginFlow `json:"flow,omitempty"`
}

// LoginState is how far a login has come.
type LoginState string

// The states of a login. One that has succeeded is gone.
const (
	LoginStarting LoginState = "starting"
	LoginLink     LoginState = "link"
	LoginTerminal LoginState = "terminal"
	LoginFailed   LoginState = "failed"
)

// LoginFlow is a login or logout under way. It lives on the workstation, so any screen can carry on with it.
type LoginFlow struct {
	State     LoginState   `json:"state" enum:"starting,link,terminal,failed"`
	Out       bool         `json:"out,omitempty" doc:"It logs out"`
	Link      string       `json:"link,omitempty"`
	Code      string       `json:"code,omitempty" doc:"To enter on the page that the link opens"`
	Paste     agents.Paste `json:"paste,omitempty" enum:"code,address"`
	ExpiresAt int64        `json:"expiresAt,omitempty"`
	Terminal  string       `json:"terminal,omitempty" doc:"The id of the terminal to show"`
	Text      string       `json:"text,omitempty" doc:"What to do in the terminal, or why it failed"`
}

// Pasted is what the user brought back from a login page.
type Pasted struct {
	Text string `json:"text" maxLength:"8192"`
}

// KeyPlace says where a key is. No reply ever holds its value.
type KeyPlace struct {
	Name  string `json:"name"`
	Agent string `json:"agent"`
	Place string `json:"place" enum:"keychain,reins.env,environment"`
}

// NewKey is a key to save.
type NewKey struct {
	// Checked by hand: a schema's complaint would quote the value.
	Value string `json:"value"`
	File  bool   `json:"file,omitempty" doc:"Save it in reins.env, not in the keychain"`
}

// AgentInstall is where an agent came from, and how its updates go.
type AgentInstall struct {
	Managed   bool     `json:"managed" doc:"Reins can install or update it"`
	Owner     string   `json:"owner,omitempty" doc:"What else installed it"`
	Hourly    bool     `json:"hourly"`
	Running   bool     `json:"running,omitempty"`
	Lines     []string `json:"lines,omitempty" doc:"The installer's last lines, while it runs"`
	CheckedAt int64    `json:"checkedAt,omitempty"`
	Result    string   `json:"result,omitempty" doc:"Of the last check or install"`
	Failed    bool     `json:"failed,omitempty"`
	Waiting   bool     `json:"waiting,omitempty" doc:"A newer build was left for later"`
}

// InstallOrder asks for an agent to be installed or updated.
type InstallOrder struct {
	Version string `json:"version,omitempty" pattern:"^[0-9][0-9A-Za-z.+-]{0,63}$" patternDescription:"a version such as 1.2.3" doc:"The newest, if absent"`
}

// AgentCheck asks for versions and logins to be read again.
type AgentCheck struct {
	Agent string `json:"agent,omitempty" doc:"Only this one"`
	Force bool   `json:"force,omitempty" doc:"Also those that were read a short while ago"`
}

// FollowAgent yields an agent's row now and after each change, until ctx ends or the stream breaks.
func (c *Client) FollowAgent(ctx context.Context, id string) iter.Seq2[AgentStatus, error] {
	return func(yield func(AgentStatus, error) bool) {
		for event, err := range c.Events(ctx, Subscription{}) {
			if err == nil && event.Epoch == "" && !slices.Contains(event.Topics, AgentsTopic) {
				continue
			}
			var list []AgentStatus
			if err == nil {
				list, err = Call[[]AgentStatus](ctx, c, http.MethodGet, "/api/agents", nil)
			}
			i := slices.IndexFunc(list, func(agent AgentStatus) bool { return agent.ID == id })
			if i < 0 {
				yield(AgentStatus{}, cmp.Or(err, errors.New("there is no agent "+id)))
				return
			}
			if !yield(list[i], nil) {
				return
			}
		}
	}
}
