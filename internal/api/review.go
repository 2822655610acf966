package api

import (
	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/git"
	"reins/internal/workspace/worktree"
)

// ChangeScope says which changes are meant.
type ChangeScope string

// The scopes: a tab's last turn, or all that is uncommitted in its folder.
const (
	LastTurn    ChangeScope = "turn"
	Uncommitted ChangeScope = "all"
)

// Review is what the Changes screen shows.
type Review struct {
	checkpoint.Comparison
	Branch       git.Branch         `json:"branch"`
	Remote       string             `json:"remote,omitempty" doc:"Where the branch would be pushed"`
	PullRequests bool               `json:"pullRequests,omitempty" doc:"Whether gh is installed"`
	Worktree     *worktree.Worktree `json:"worktree,omitempty"`
}

// DiscardRequest takes files back from how they are in To to how they are in From.
type DiscardRequest struct {
	Scope ChangeScope `json:"scope" enum:"turn,all"`
	From  string      `json:"from"`
	To    string      `json:"to"`
	Paths []string    `json:"paths" minItems:"1"`
}

// CommitRequest commits files, provided that they are still as in To.
type CommitRequest struct {
	To      string   `json:"to"`
	Paths   []string `json:"paths" minItems:"1"`
	Message string   `json:"message" maxLength:"10000"`
}

// PullRequest asks for a pull request. With no title, the commits supply one.
type PullRequest struct {
	Title string `json:"title,omitempty" maxLength:"256"`
	Body  string `json:"body,omitempty"`
	Draft bool   `json:"draft,omitempty"`
}

// Published says what a commit, a push or a pull request made.
type Published struct {
	Name string `json:"name" doc:"The commit's short id, the remote branch, or the pull request's address"`
}

// RewindRequest confirms a rewind.
type RewindRequest struct {
	Paths []string `json:"paths" doc:"Those of the preview's files to take back"`
}

// WorktreeSetup says how a tab's own worktree is prepared. What is absent is as the last time in that project.
type WorktreeSetup struct {
	Branch  string    `json:"branch,omitempty" maxLength:"200" doc:"Made up if absent"`
	Copy    *[]string `json:"copy,omitempty" doc:"Ignored files to copy from the project"`
	Command *string   `json:"command,omitempty" maxLength:"10000" doc:"Run by the user's shell before the first turn"`
}

// WorktreeOffer is what the form for a new worktree starts with.
type WorktreeOffer struct {
	Ignored []string `json:"ignored,omitempty" doc:"Files that can be copied"`
	Copy    []string `json:"copy,omitempty"`
	Command string   `json:"command,omitempty"`
}

// WorktreeState is a tab's worktree with all that has not been merged.
type WorktreeState struct {
	worktree.Worktree
	worktree.UnmergedWork
}

// MergeRequest merges a worktree into its base.
type MergeRequest struct {
	Message string `json:"message,omitempty" maxLength:"10000" doc:"For the commit of what is uncommitted"`
}

// MergeOutcome is empty if the merge was made.
type MergeOutcome struct {
	Conflicts []string `json:"conflicts,omitempty"`
	Prompt    string   `json:"prompt,omitempty" doc:"A message that hands the conflicts to the agent"`
}
