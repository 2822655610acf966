package api

// Teammate is another Reins that shares a repository's team with this one.
type Teammate struct {
	Name    string `json:"name"`
	Inviter bool   `json:"inviter,omitempty" doc:"It invited this Reins, and holds the team's claims"`
	Online  bool   `json:"online"`
	Problem string `json:"problem,omitempty" doc:"Why an inviter cannot be reached"`
}

// TeamInvite asks for a link to the team of the repository in a folder.
type TeamInvite struct {
	Dir string `json:"dir"`
}

// TeamInvitation lets one other Reins join.
type TeamInvitation struct {
	URL       string   `json:"url"`
	Others    []string `json:"others,omitempty" doc:"The same invitation at this workstation's other addresses"`
	ExpiresAt int64    `json:"expiresAt"`
}

// TeamJoin asks this Reins to use an invitation, for the clone in a folder.
type TeamJoin struct {
	Link string `json:"link" maxLength:"1000"`
	Dir  string `json:"dir"`
	Name string `json:"name,omitempty" maxLength:"200" doc:"What teammates call this machine. Its host name by default."`
}

// TeamParting ends the link to a teammate, whichever side invited.
type TeamParting struct {
	Team string `json:"team"`
	Name string `json:"name"`
}

// TeamHello redeems the invitation that is the request's token.
type TeamHello struct {
	Name string `json:"name" maxLength:"200"`
}

// TeamWelcome answers a TeamHello.
type TeamWelcome struct {
	Token   string `json:"token"`
	Name    string `json:"name" doc:"The joiner's name in the team"`
	Inviter string `json:"inviter"`
}

// TeamShare is all that one Reins tells another. Every id in it ends in @<machine>.
type TeamShare struct {
	Version  string        `json:"version" doc:"Changes when the rest does"`
	Members  []TeamMember  `json:"members,omitempty"`
	Claims   []TeamClaim   `json:"claims,omitempty"`
	Messages []TeamMessage `json:"messages,omitempty"`
}
