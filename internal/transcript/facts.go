package transcript

import (
	"slices"
	"strings"
)

// Facts is what an agent's own record says of a conversation besides its items.
type Facts struct {
	ModelCalls int64            `json:"modelCalls,omitempty" doc:"How many usage entries the totals add up"`
	Children   []Child          `json:"children,omitempty"`
	Commits    []Commit         `json:"commits,omitempty"`
	Unknown    map[string]int64 `json:"unknown,omitempty" doc:"How many records there were of each kind that Reins does not know"`
	BadLines   int64            `json:"badLines,omitempty"`
}

// Child is a child agent. Its usage is part of its conversation's.
type Child struct {
	Item  string `json:"item" doc:"The id of its card"`
	Name  string `json:"name"`
	Task  string `json:"task,omitempty"`
	Usage Usage  `json:"usage"`
}

// Commit is a git commit that a command made.
type Commit struct {
	Item    string `json:"item"`
	Hash    string `json:"hash"`
	Branch  string `json:"branch"`
	Subject string `json:"subject"`
}

// FindChild returns the child agent that has this card, or nil.
func (f *Facts) FindChild(item string) *Child {
	for i, child := range slices.Backward(f.Children) {
		if child.Item == item {
			return &f.Children[i]
		}
	}
	return nil
}

// NoteCommits adds the commits that git reported in a command's output, as in
// "[main (root-commit) 1a2b3c4] Subject".
func (f *Facts) NoteCommits(item Item) {
	if !strings.Contains(item.Command, "git") {
		return
	}
	for line := range strings.Lines(item.Output) {
		head, subject, found := strings.Cut(line, "] ")
		if !found || !strings.HasPrefix(head, "[") {
			continue
		}
		const shortestHash = 7
		words := strings.Fields(strings.Clone(head[1:]))
		if len(words) < 2 {
			continue
		}
		hash := words[len(words)-1]
		if len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == "" &&
			!slices.ContainsFunc(f.Commits, func(c Commit) bool { return c.Hash == hash }) {
			f.Commits = append(f.Commits, Commit{Item: strings.Clone(item.ID), Hash: hash, Branch: words[0], Subject: strings.Clone(strings.TrimSpace(subject))})
		}
	}
}
