package checkpoint

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"

	"reins/internal/store"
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
	// meanwhile: it changed during a turn whose tools cannot have done it.
	meanwhile
	// between: it changed while this tab was idle.
	between
)

// authors says who changed each file that differs between a turn's start and the tree end.
// Snapshots show only when a file changed; the transcripts tell whose change it was.
func (s *Store) authors(ctx context.Context, folder git.Folder, t turn, end string) (map[string]author, error) {
	changed, err := snapshot.Changed(ctx, folder, t.before.Tree, end)
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	ours, err := s.footprint(ctx, folder, t)
	if err != nil {
		return nil, err
	}
	theirs, doubtful, err := s.rivalWork(ctx, folder, t, changed, end)
	if err != nil {
		return nil, err
	}
	crashed := t.after == "" && !s.isRunning(t)
	authors := map[string]author{}
	for path := range changed {
		switch {
		case ours.named[path] && theirs[path]:
			authors[path] = shared
		case ours.named[path]:
			authors[path] = thisTab
		case theirs[path]:
			authors[path] = otherTab
		case !ours.open:
			authors[path] = meanwhile
		case crashed || doubtful[path]:
			authors[path] = unsure
		default:
			authors[path] = thisTab
		}
	}
	return authors, nil
}

// rivalWork returns the files that other tabs said they changed during t, and those that they may have.
func (s *Store) rivalWork(ctx context.Context, folder git.Folder, t turn, changed snapshot.Set, end string) (named, doubtful snapshot.Set, err error) {
	rivals, err := s.rivals(ctx, folder, t)
	if err != nil {
		return nil, nil, err
	}
	named, doubtful = snapshot.Set{}, snapshot.Set{}
	for _, rival := range rivals {
		theirs, err := s.footprint(ctx, folder, rival)
		if err != nil {
			return nil, nil, err
		}
		maps.Copy(named, theirs.named)
		if theirs.open {
			during, err := changedDuring(ctx, folder, rival, changed, end)
			if err != nil {
				return nil, nil, err
			}
			maps.Copy(doubtful, during)
		}
	}
	return named, doubtful, nil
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
func changedDuring(ctx context.Context, folder git.Folder, rival turn, changed snapshot.Set, end string) (snapshot.Set, error) {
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
