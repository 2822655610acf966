package api

import "reins/agents"

// FolderSetup is what a new tab in a folder would start with.
type FolderSetup struct {
	Dir   string `json:"dir" doc:"The real, absolute path"`
	Agent string `json:"agent"`
	agents.Settings
	Run         agents.Run    `json:"run" enum:"acp,oneshot"`
	Trusted     bool          `json:"trusted" doc:"Also true where there is nothing to trust"`
	Loads       []agents.Load `json:"loads,omitempty"`
	Fingerprint string        `json:"fingerprint"`
}

// TrustGrant trusts what the user was shown. It is refused if that has changed since.
type TrustGrant struct {
	Dir         string `json:"dir"`
	Agent       string `json:"agent"`
	Fingerprint string `json:"fingerprint"`
}
