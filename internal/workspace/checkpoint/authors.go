package checkpoint

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"

	"reins/internal/shell"
	"reins/internal/store"
	"reins/internal/transcript"
	"reins/internal/workspace"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// author says who changed a file. The values rise with the reason to leave the file alone.
type author int

const (
	thisTab author = iota + 1
	// unsure: the file changed while another tab worked too, or around a crash.
	unsure
	// shared: this tab changed it, and so did another.
	shared
	otherTab
	// between: it changed while this tab was idle.
	between
)

// authors says who changed each file that differs between a turn's start and the tree end.
// Snapshots show only when a file changed; where turns overlap, their transcripts tell whose it was.
func (s *Store) authors(ctx context.Context, folder git.Folder, t turn, end string) (map[string]author, error) {
	changed, err := snapshot.Changed(ctx, folder, t.before.Tree, end)
	if err != nil {
		return nil, err
	}
	authors := map[string]author{}
	for path := range changed {
		authors[path] = thisTab
	}
	rivals, err := s.rivals(ctx, folder, t)
	crashed := t.after == "" && !s.isRunning(t)
	if err != nil || len(changed) == 0 || len(rivals) == 0 && !crashed {
		return authors, err
	}
	ours, err := s.named(ctx, folder, t)
	if err != nil {
		return nil, err
	}
	// Files that changed at a time when it need not have been this tab.
	doubtful, theirs := snapshot.Set{}, snapshot.Set{}
	for _, rival := range rivals {
		during, err := s.changedDuring(ctx, folder, rival, changed, end)
		if err != nil {
			return nil, err
		}
		named, err := s.named(ctx, folder, rival)
		if err != nil {
			return nil, err
		}
		maps.Copy(doubtful, during)
		maps.Copy(theirs, named)
	}
	for path := range changed {
		switch {
		case theirs[path] && ours[path]:
			authors[path] = shared
		case theirs[path] && doubtful[path]:
			authors[path] = otherTab
		case !ours[path] && (crashed || doubtful[path]):
			authors[path] = unsure
		}
	}
	return authors, nil
}

// rivals returns the turns of other tabs that worked on the same files at the same time as t.
func (s *Store) rivals(ctx context.Context, folder git.Folder, t turn) ([]turn, error) {
	overlapping, err := s.turns(ctx, "tab != ? AND problem = '' AND began < ? AND (ended > ? OR after = '')",
		t.tab, cmp.Or(t.ended, store.Millis()), t.began)
	var rivals []turn
	for _, other := range overlapping {
		_, holds := workspace.Within(other.dir, t.dir)
		_, inside := workspace.Within(t.dir, other.dir)
		if !holds && !inside || other.after == "" && !s.isRunning(other) && other.began < t.began {
			continue
		}
		if theirs, err := git.Open(ctx, other.dir); err == nil && theirs.Dir == folder.Dir {
			rivals = append(rivals, other)
		}
	}
	return rivals, err
}

// changedDuring returns which of the changed files may have changed during a rival's turn.
func (s *Store) changedDuring(ctx context.Context, folder git.Folder, rival turn, changed snapshot.Set, end string) (snapshot.Set, error) {
	if rival.dir == folder.Path() {
		return snapshot.Changed(ctx, folder, rival.before.Tree, cmp.Or(rival.after, end))
	}
	// Snapshots of different folders cannot be compared, so all in the rival's folder is in doubt.
	during := snapshot.Set{}
	for path := range changed {
		if _, inside := workspace.Within(rival.dir, filepath.Join(folder.Path(), path)); inside {
			during[path] = true
		}
	}
	return during, nil
}

// named returns the folder's files that a turn's tools said they changed.
func (s *Store) named(ctx context.Context, folder git.Folder, t turn) (snapshot.Set, error) {
	if err := s.flush(t.tab); err != nil {
		return nil, err
	}
	named := snapshot.Set{}
	for item, err := range transcript.All(ctx, s.db, t.tab, t.seq) {
		if err != nil || t.ended != 0 && item.At > t.ended {
			return named, err
		}
		for _, path := range written(item) {
			if !filepath.IsAbs(path) {
				path = filepath.Join(t.dir, path)
			}
			resolved, err := workspace.Resolve(path)
			if relative, inside := workspace.Within(folder.Path(), resolved); err == nil && inside {
				named[relative] = true
			}
		}
	}
	return named, nil
}

func written(item transcript.Item) []string {
	if item.Kind != transcript.Tool || item.Status == transcript.Denied || item.Status == transcript.Pending {
		return nil
	}
	// A command that does not parse names nothing.
	line, _ := shell.Parse(item.Command)
	paths := line.Writes
	if item.Status != transcript.Failed {
		for _, diff := range item.Diffs {
			paths = append(paths, diff.Path)
		}
	}
	return paths
}
