package api

import "reins/internal/workspace"

// Confirmation is part of every edit of a project's set-up.
type Confirmation struct {
	Confirm string `json:"confirm,omitempty" doc:"The digest of the preview that the user accepted. Without it nothing is written."`
}

// Accepted returns the digest that the user accepted, if any.
func (c Confirmation) Accepted() string { return c.Confirm }

// EditPreview is what an edit would do, or has done. Secrets are masked.
type EditPreview struct {
	Diffs    []workspace.Diff `json:"diffs,omitempty"`
	Notes    []string         `json:"notes,omitempty"`
	Warnings []string         `json:"warnings,omitempty" doc:"Consequences that need the user's express consent"`
	Brings   *Contents        `json:"brings,omitempty"`
	Digest   string           `json:"digest"`
	Applied  bool             `json:"applied"`
}

// Place says where a part of the set-up comes from.
type Place struct {
	Path   string `json:"path"`
	Label  string `json:"label" doc:"The path, shortened"`
	Scope  string `json:"scope" enum:"project,user,extension,extra"`
	Origin string `json:"origin,omitempty" doc:"The extension or setting that brings it in"`
}

// Guidelines is what Junie is told in a project, and why.
type Guidelines struct {
	Files      []Guideline `json:"files" nullable:"false"`
	Combined   string      `json:"combined"`
	Creatable  []Place     `json:"creatable,omitempty"`
	Importable []Place     `json:"importable,omitempty" doc:"Instructions that Junie does not read"`
	Problems   []string    `json:"problems,omitempty"`
}

// Guideline is a file that Junie could take guidelines from.
type Guideline struct {
	Place
	Active    bool   `json:"active"`
	Uncertain bool   `json:"uncertain,omitempty" doc:"Junie's documentation does not settle this case"`
	Reason    string `json:"reason"`
}

// GuidelineImport copies other agents' instructions into the guidelines in force.
type GuidelineImport struct {
	Confirmation
	Paths []string `json:"paths,omitempty" doc:"All importable files, if empty"`
}

// SetupText is a guideline, skill, agent or command, open for editing.
type SetupText struct {
	Confirmation
	Path    string `json:"path"`
	Text    string `json:"text"`
	Version string `json:"version" doc:"Identifies the file as it was opened; empty for a new one"`
}

// Library lists a project's skills, agents and commands.
type Library struct {
	Entries  []LibraryEntry `json:"entries" nullable:"false"`
	Notices  []string       `json:"notices,omitempty"`
	Problems []string       `json:"problems,omitempty"`
}

// LibraryEntry is a skill, an agent or a command.
type LibraryEntry struct {
	Place
	Kind        string `json:"kind" enum:"skill,agent,command"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Active      bool   `json:"active"`
	Reason      string `json:"reason,omitempty" doc:"Why it is not active, or what it clashes with"`
	Broken      bool   `json:"broken,omitempty"`
}

// NewLibraryEntry creates a skill, an agent or a command.
type NewLibraryEntry struct {
	Confirmation
	Kind        string `json:"kind" enum:"skill,agent,command"`
	Scope       string `json:"scope" enum:"project,user"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Body        string `json:"body"`
}

// SkillFolder registers one more folder of skills.
type SkillFolder struct {
	Confirmation
	Scope string `json:"scope" enum:"project,user"`
	Path  string `json:"path"`
}

// HookList lists the hooks that a project's files and the user's define.
type HookList struct {
	Hooks    []SetupHook `json:"hooks" nullable:"false"`
	Notices  []string    `json:"notices,omitempty"`
	Problems []string    `json:"problems,omitempty"`
}

// SetupHook is one hook, and where it fires.
type SetupHook struct {
	Place
	Event    string   `json:"event"`
	Matcher  string   `json:"matcher,omitempty"`
	Command  string   `json:"command"`
	Timeout  float64  `json:"timeout,omitempty" doc:"In seconds"`
	Fires    Support  `json:"fires"`
	Skipped  string   `json:"skipped,omitempty" doc:"Why Junie does not load it"`
	Warnings []string `json:"warnings,omitempty"`
}

// Support says how far each way of running Junie has a feature.
type Support struct {
	Terminal string `json:"terminal" enum:"supported,partial,unsupported,unknown"`
	OneShot  string `json:"oneShot" enum:"supported,partial,unsupported,unknown"`
	ACP      string `json:"acp" enum:"supported,partial,unsupported,unknown"`
	IDE      string `json:"ide" enum:"supported,partial,unsupported,unknown"`
}

// JunieFeature is a row of the capability table.
type JunieFeature struct {
	Support
	Feature string `json:"feature"`
	Note    string `json:"note,omitempty"`
	Source  string `json:"source"`
	ReadAt  string `json:"readAt" doc:"The build or date that the source speaks of"`
}
