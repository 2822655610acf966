package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"reins/internal/transcript"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// Comparison is a list of changed files, with the snapshots to fetch their diffs by.
type Comparison struct {
	From  string                `json:"from"`
	To    string                `json:"to"`
	Files []snapshot.FileChange `json:"files" nullable:"false"`
	Left  []LeftFile            `json:"left,omitempty" doc:"Files that differ too, and are no part of this"`
	Note  string                `json:"note,omitempty" doc:"What else the user should know"`
}

// LeftFile is a file that is left alone.
type LeftFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

const notCovered = "ignored or too large, so no copy of it was kept"

func (a author) reason() string {
	switch a {
	case thisTab:
		return ""
	case unsure:
		return "cannot tell whether this tab changed it"
	case shared:
		return "another tab changed it too"
	case otherTab:
		return "another tab changed it"
	case meanwhile:
		return "changed meanwhile, but not by this tab's tools"
	default:
		return "changed since, by you or another tab"
	}
}

// Nothing returns a Comparison with no files, and the reason for that.
func Nothing(note string) Comparison { return Comparison{Files: []snapshot.FileChange{}, Note: note} }

// compare lists the changes between two trees, and sets aside those for which leave gives a reason.
func compare(ctx context.Context, folder git.Folder, from, to string, leave func(path string) string) (Comparison, error) {
	changes, err := snapshot.Changes(ctx, folder, from, to)
	comparison := Comparison{From: from, To: to}
	comparison.Files = slices.DeleteFunc(changes, func(change snapshot.FileChange) bool {
		reason := leave(change.Path)
		if reason != "" {
			comparison.Left = append(comparison.Left, LeftFile{change.Path, reason})
		}
		return reason != ""
	})
	return comparison, err
}

// Uncommitted returns how a folder, which is as in now, differs from the last commit.
func Uncommitted(ctx context.Context, folder git.Folder, now snapshot.Snapshot) (Comparison, error) {
	base, err := snapshot.Base(ctx, folder, now.Branch.Head)
	if err != nil {
		return Comparison{}, err
	}
	all, err := compare(ctx, folder, base, now.Tree, func(string) string { return "" })
	for _, path := range now.Skipped {
		all.Left = append(all.Left, LeftFile{path, "too large, unreadable, or a repository of its own"})
	}
	return all, err
}

// LastTurn returns what a tab's latest turn changed, or has changed so far. The folder is as in now.
func (s *Store) LastTurn(ctx context.Context, tab string, folder git.Folder, now snapshot.Snapshot) (Comparison, error) {
	turns, err := s.turns(ctx, "tab = ? ORDER BY id DESC LIMIT 1", tab)
	if err != nil || len(turns) == 0 {
		return Nothing(""), err
	}
	t := turns[0]
	if t.problem != "" {
		return Nothing("The last turn has no checkpoint: " + t.problem), nil
	}
	end := cmp.Or(t.after, now.Tree)
	authors, err := s.authors(ctx, folder, t, end)
	if err != nil {
		return Comparison{}, err
	}
	remaining, err := snapshot.Changed(ctx, folder, t.before.Tree, now.Tree)
	if err != nil {
		return Comparison{}, err
	}
	var mixed []string
	last, err := compare(ctx, folder, t.before.Tree, end, func(path string) string {
		switch who := authors[path]; {
		case who >= otherTab:
			return who.reason()
		case !t.before.Covers(path) || !now.Covers(path):
			return notCovered
		case !remaining[path]:
			return "back as it was before the turn"
		case who != thisTab:
			mixed = append(mixed, path)
		}
		return ""
	})
	if len(mixed) > 0 {
		last.Note = fmt.Sprintf("%d of these files, such as %s, may hold work that is not this tab's.", len(mixed), mixed[0])
	}
	return last, err
}

// PlanRewind returns what taking a tab's files back to just before a message would change.
func (s *Store) PlanRewind(ctx context.Context, tab string, folder git.Folder, message transcript.Item) (Comparison, error) {
	turns, err := s.turns(ctx, "tab = ? ORDER BY id", tab)
	if err != nil {
		return Comparison{}, err
	}
	turns = turns[firstUndone(turns, message):]
	note := ""
	if len(turns) == 0 || turns[0].item != message.ID {
		note = "This message has no checkpoint of its own: it joined a running turn, never reached the agent, or is too old. "
	}
	if failed := slices.IndexFunc(turns, func(t turn) bool { return t.problem != "" }); failed >= 0 {
		note += "A turn has no checkpoint, so its changes stay: " + turns[failed].problem + ". "
	}
	if turns = slices.DeleteFunc(turns, func(t turn) bool { return t.problem != "" }); len(turns) == 0 {
		return Nothing(note), nil
	}
	now, err := snapshot.Take(ctx, folder)
	if err != nil {
		return Comparison{}, err
	}
	authors, err := s.authorsSince(ctx, folder, turns, now.Tree)
	if err != nil {
		return Comparison{}, err
	}
	target := turns[0].before
	plan, err := compare(ctx, folder, now.Tree, target.Tree, func(path string) string {
		if !target.Covers(path) || !now.Covers(path) {
			return notCovered
		}
		return authors[path].reason()
	})
	if plan.Note = note; now.Branch.Head != target.Branch.Head {
		plan.Note += "Commits made since then stay."
	}
	return plan, err
}

// firstUndone returns the index of the first turn that a rewind to a message undoes.
// A message that was sent again has a turn for each try.
func firstUndone(turns []turn, message transcript.Item) int {
	first := len(turns)
	for first > 0 && (turns[first-1].seq >= message.Seq || turns[first-1].item == message.ID) {
		first--
	}
	return first
}

// authorsSince walks from the first turn to now, through the turns and the gaps between them.
func (s *Store) authorsSince(ctx context.Context, folder git.Folder, turns []turn, now string) (map[string]author, error) {
	all := map[string]author{}
	for i, t := range turns {
		next := now
		if i+1 < len(turns) {
			next = turns[i+1].before.Tree
		}
		end := cmp.Or(t.after, next)
		during, err := s.authors(ctx, folder, t, end)
		if err != nil {
			return nil, err
		}
		for path, who := range during {
			all[path] = max(all[path], who)
		}
		gap, err := snapshot.Changed(ctx, folder, end, next)
		if err != nil {
			return nil, err
		}
		for path := range gap {
			all[path] = between
		}
	}
	return all, nil
}
