package api

// The senders of a TeamMessage that are not agents.
const (
	// TeamUser is this workstation's user. A teammate is user@<machine>.
	TeamUser = "user"
	// TeamReins reports a refused edit or an overwrite, for people to read.
	TeamReins = "reins"
)

// Team is the agents that work in one repository.
type Team struct {
	ID        string        `json:"id" doc:"The repository's root commit, or the folder if it has none"`
	Dir       string        `json:"dir" doc:"One of its checkouts on this workstation"`
	Members   []TeamMember  `json:"members"`
	Claims    []TeamClaim   `json:"claims"`
	Messages  []TeamMessage `json:"messages" doc:"The oldest first"`
	Teammates []Teammate    `json:"teammates,omitempty"`
}

// TeamMember is a tab, or an agent's session elsewhere.
type TeamMember struct {
	ID        string `json:"id" doc:"Such as junie-2, or junie-2@laptop on a teammate's machine"`
	Agent     string `json:"agent"`
	Task      string `json:"task,omitempty"`
	Working   bool   `json:"working"`
	Tab       string `json:"tab,omitempty"`
	Checkout  string `json:"checkout,omitempty" doc:"Absent on a teammate's machine"`
	Unguarded bool   `json:"unguarded,omitempty" doc:"Its edits cannot be stopped beforehand, only reported afterwards"`
}

// TeamClaim reserves a file or a folder for one member.
type TeamClaim struct {
	Path   string `json:"path" doc:"From the top of the checkout"`
	Member string `json:"member"`
	Reason string `json:"reason,omitempty" doc:"Absent if an edit made the claim"`
	Since  int64  `json:"since"`
}

// TeamMessage is words for one member or for all.
type TeamMessage struct {
	ID   string `json:"id"`
	At   int64  `json:"at"`
	From string `json:"from"`
	To   string `json:"to,omitempty" doc:"Absent for all"`
	Text string `json:"text"`
}

// TeamPost is a message from the user.
type TeamPost struct {
	Team string `json:"team"`
	To   string `json:"to,omitempty"`
	Text string `json:"text"`
}

// TeamRelease is the user's ending of a member's claims.
type TeamRelease struct {
	Member string `json:"member"`
	Path   string `json:"path,omitempty" doc:"Absent for all of them"`
}

// TeamSession is what a hook or an MCP server knows of its agent. A tab's token overrides it.
type TeamSession struct {
	Agent string `json:"agent,omitempty" maxLength:"200"`
	ID    string `json:"id,omitempty" maxLength:"200" doc:"The agent's own id for the session, if it gives one"`
	Dir   string `json:"dir,omitempty"`
	// Parents tie an MCP server to the hooks of the same agent.
	Parents []int `json:"parents,omitempty" maxItems:"2" doc:"The processes that may be the agent"`
	Server  int   `json:"server,omitempty" doc:"The process of the MCP server, if that is who calls"`
	Started int64 `json:"started,omitempty" doc:"When that process began"`
}

// The moments of a session that a hook reports.
const (
	HookStart  = "SessionStart"
	HookPrompt = "UserPromptSubmit"
	HookTool   = "PreToolUse"
	HookStop   = "Stop"
	HookEnd    = "SessionEnd"
)

// HookCall reports a moment of an agent's session.
type HookCall struct {
	Session TeamSession `json:"session"`
	Event   string      `json:"event" enum:"SessionStart,UserPromptSubmit,PreToolUse,Stop,SessionEnd"`
	Task    string      `json:"task,omitempty" doc:"The start of the prompt"`
	Paths   []string    `json:"paths,omitempty" doc:"What the tool is about to change"`
}

// HookReply is what the agent is to be told. At most one field is set.
type HookReply struct {
	Refusal  string `json:"refusal,omitempty"`
	Briefing string `json:"briefing,omitempty"`
}

// TeamToolCall is an agent's use of one of the team's MCP tools.
type TeamToolCall struct {
	Session TeamSession `json:"session"`
	Paths   []string    `json:"paths,omitempty"`
	Reason  string      `json:"reason,omitempty"`
	To      string      `json:"to,omitempty"`
	Text    string      `json:"text,omitempty"`
}

// TeamToolReply is a tool's result, in words for a model.
type TeamToolReply struct {
	Text string `json:"text"`
}
