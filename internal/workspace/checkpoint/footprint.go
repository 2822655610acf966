package checkpoint

import (
	"context"
	"path/filepath"

	"reins/internal/shell"
	"reins/internal/transcript"
	"reins/internal/workspace"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// footprint is what a turn's transcript tells of the files that it changed.
type footprint struct {
	// named holds the folder's files that its tools said they changed.
	named snapshot.Set
	// open is set if it may have changed others too, as most commands can.
	open bool
}

func (s *Store) footprint(ctx context.Context, folder git.Folder, t turn) (footprint, error) {
	found := footprint{named: snapshot.Set{}}
	if err := s.flush(t.tab); err != nil {
		return found, err
	}
	// An agent that has never reported a tool may be one that works in silence.
	const silent = "SELECT NOT EXISTS (SELECT 1 FROM items WHERE conversation = ? AND kind = 'tool')"
	if err := s.db.Read.QueryRowContext(ctx, silent, t.tab).Scan(&found.open); err != nil {
		return found, err
	}
	for item, err := range transcript.All(ctx, s.db, t.tab, t.seq) {
		if err != nil || t.ended != 0 && item.At > t.ended {
			return found, err
		}
		paths, open := written(item)
		found.open = found.open || open
		for _, path := range paths {
			if !filepath.IsAbs(path) {
				path = filepath.Join(t.dir, path)
			}
			resolved, err := workspace.Resolve(path)
			if relative, inside := workspace.Within(folder.Path(), resolved); err == nil && inside {
				found.named[relative] = true
			}
		}
	}
	return found, nil
}

// written returns the files that an item says it changed, and whether there may be more.
func written(item transcript.Item) (paths []string, open bool) {
	if item.Kind != transcript.Tool && item.Kind != transcript.Reply || item.Status == transcript.Denied {
		return nil, false
	}
	if item.Status != transcript.Failed {
		for _, diff := range item.Diffs {
			paths = append(paths, diff.Path)
		}
	}
	switch {
	case item.Command != "":
		line, _ := shell.Parse(item.Command) // one that does not parse names nothing, and is not read-only
		return append(paths, line.Writes...), !line.ReadOnly
	case item.Action == transcript.Edit:
		return paths, len(item.Diffs) == 0 && item.Status != transcript.Failed
	default:
		looks := item.Action == transcript.Read || item.Action == transcript.Search || item.Action == transcript.Fetch
		return paths, item.Kind == transcript.Tool && !looks
	}
}
