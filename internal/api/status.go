package api

// Status describes the running app.
type Status struct {
	Version  string `json:"version"`
	PID      int    `json:"pid"`
	URL      string `json:"url"`
	PhoneURL string `json:"phoneUrl"`
	Banner   string `json:"banner,omitempty" doc:"A line to show above every screen, from REINS_BANNER"`
}

// SettingValue is a new value for a setting.
type SettingValue struct {
	Value string `json:"value"`
}

// Problem is the body of every error reply.
type Problem struct { //nolint:errname // also the name of a schema in the API
	Status  int    `json:"status"`
	Message string `json:"message"`
}

func (p *Problem) Error() string { return p.Message }

// GetStatus returns the HTTP status.
func (p *Problem) GetStatus() int { return p.Status }
