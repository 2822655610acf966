package api

import "reins/agents"

// AgentStatus is one row of the agents list.
type AgentStatus struct {
	agents.Info
	Installed bool         `json:"installed"`
	Problem   string       `json:"problem,omitempty" doc:"Why it cannot be started"`
	Version   string       `json:"version"`
	LoggedIn  bool         `json:"loggedIn"`
	KeyName   string       `json:"keyName"`
	Login     AgentLogin   `json:"login"`
	Install   AgentInstall `json:"install"`
	Offer     agents.Offer `json:"offer" doc:"What it offered when it last ran"`
}

// CustomAgent is an ACP agent that the user adds.
type CustomAgent struct {
	ID      string   `json:"id" pattern:"^[a-z][a-z0-9-]{0,39}$" patternDescription:"lower-case letters, digits and hyphens"`
	Command []string `json:"command" minItems:"1"`
}
