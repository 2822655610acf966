package api

// Allowlist is the user's standing rules for what Junie may do unasked.
type Allowlist struct {
	Place
	DefaultBehavior       string       `json:"defaultBehavior" enum:"ask,allow"`
	AllowReadonlyCommands bool         `json:"allowReadonlyCommands"`
	Groups                []AllowGroup `json:"groups" nullable:"false"`
	Version               string       `json:"version"`
	Rejected              []string     `json:"rejected,omitempty" doc:"Where the file is wrong in a way that makes Junie overwrite it"`
	Problems              []string     `json:"problems,omitempty"`
	Notices               []string     `json:"notices,omitempty"`
}

// AllowGroup is the rules for one sort of action.
type AllowGroup struct {
	Name    string      `json:"name"`
	Covers  string      `json:"covers"`
	Default string      `json:"default,omitempty" enum:"ask,allow"`
	Rules   []AllowRule `json:"rules" nullable:"false"`
}

// AllowRule matches by a literal start or by a glob.
type AllowRule struct {
	Prefix  string `json:"prefix,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	Action  string `json:"action"`
}

// AllowlistEdit is one change to the allowlist.
type AllowlistEdit struct {
	Confirmation
	Action  string    `json:"action" enum:"default,readonly,add,change,move,remove"`
	Group   string    `json:"group,omitempty" doc:"For default, empty means the whole file"`
	Value   string    `json:"value,omitempty" doc:"For default: ask, allow, or empty to unset a group's. For readonly: true or false"`
	Rule    AllowRule `json:"rule,omitzero" required:"false"`
	Number  int       `json:"number,omitempty" doc:"The rule to change, move or remove, from 1"`
	To      int       `json:"to,omitempty" doc:"The number that an added or moved rule gets"`
	Version string    `json:"version,omitempty" doc:"The file as it was listed"`
}

// AllowlistTrial asks what Junie would do.
type AllowlistTrial struct {
	Group   string `json:"group,omitempty" doc:"executables, if empty"`
	Subject string `json:"subject" doc:"A command, a path or server:tool"`
}

// AllowVerdict is what Junie would do, and why.
type AllowVerdict struct {
	Action string      `json:"action" enum:"allow,ask"`
	Reason string      `json:"reason"`
	Parts  []AllowPart `json:"parts,omitempty"`
}

// AllowPart is the verdict on one command of a chain.
type AllowPart struct {
	Subject string `json:"subject"`
	Action  string `json:"action" enum:"allow,ask"`
	Reason  string `json:"reason"`
	Rule    int    `json:"rule,omitempty" doc:"The number of the rule that decides, from 1"`
}
