package checkpoint

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"reins/internal/fault"
	"reins/internal/store"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// maxUndoable is how many of a tab's discards and rewinds are offered for undoing.
const maxUndoable = 10

// Cause is why files were restored.
type Cause string

// The causes.
const (
	Discard Cause = "discard"
	Rewind  Cause = "rewind"
)

// Restoration is a discard or a rewind that can be undone.
type Restoration struct {
	ID    int64    `json:"id"`
	At    int64    `json:"at"`
	Cause Cause    `json:"cause" enum:"discard,rewind"`
	Paths []string `json:"paths" nullable:"false"`
	// Cut is what Rewound was given, until the conversation is back.
	Cut []byte `json:"-"`

	// saved is the tree that was replaced, and written the one that the files came from.
	saved, written string
}

// Restored is what a discard, a rewind or an undo did.
type Restored struct {
	Paths []string   `json:"paths" nullable:"false"`
	Left  []LeftFile `json:"left,omitempty"`
	Undo  int64      `json:"undo,omitempty" doc:"The restoration that undoes this"`
	Note  string     `json:"note,omitempty" doc:"What became of the conversation, when a rewind is undone"`
}

// Restore takes files from how they are in the tree seen to how they are in the tree target.
// It leaves those that have changed since seen, and keeps what it replaces.
func (s *Store) Restore(ctx context.Context, tab string, folder git.Folder, cause Cause, seen, target string, paths []string) (Restored, error) {
	var undo int64
	done, err := s.restore(ctx, folder, seen, target, paths, func(saved string, paths []string) error {
		if err := snapshot.Keep(ctx, folder.Repo, tab, saved, target); err != nil {
			return err
		}
		encoded, err := json.Marshal(paths)
		if err != nil {
			return err
		}
		return s.db.WriteDurably(ctx, func(tx *sql.Tx) error {
			return tx.QueryRowContext(ctx, `INSERT INTO restorations (tab, dir, at, cause, saved, written, paths)
				VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
				tab, folder.Path(), store.Millis(), cause, saved, target, string(encoded)).Scan(&undo)
		})
	})
	done.Undo = undo
	return done, err
}

// restore calls save, with the present tree and the files to be replaced, before it touches any.
func (s *Store) restore(ctx context.Context, folder git.Folder, seen, target string, paths []string, save func(string, []string) error) (Restored, error) {
	s.files.Lock()
	defer s.files.Unlock()
	done := Restored{Paths: []string{}}
	now, err := snapshot.Take(ctx, folder)
	if err != nil {
		return done, err
	}
	since, err := snapshot.Changed(ctx, folder, seen, now.Tree)
	if err != nil {
		return done, err
	}
	differing, err := snapshot.Changed(ctx, folder, now.Tree, target)
	if err != nil {
		return done, err
	}
	chosen := snapshot.Set{}
	for _, path := range paths {
		switch {
		case !differing[path]:
		case !now.Covers(path):
			done.Left = append(done.Left, LeftFile{path, notCovered})
		case since[path]:
			done.Left = append(done.Left, LeftFile{path, between.reason()})
		default:
			chosen[path] = true
		}
	}
	if len(chosen) == 0 {
		return done, nil
	}
	if err := save(now.Tree, slices.Sorted(maps.Keys(chosen))); err != nil {
		return done, err
	}
	blocked, err := snapshot.Restore(ctx, folder, now.Tree, target, chosen)
	for _, path := range slices.Sorted(maps.Keys(blocked)) {
		delete(chosen, path)
		done.Left = append(done.Left, LeftFile{path, blocked[path]})
	}
	done.Paths = slices.AppendSeq(done.Paths, maps.Keys(chosen))
	slices.Sort(done.Paths)
	return done, err
}

// Undoable returns a tab's latest restorations, newest first.
func (s *Store) Undoable(ctx context.Context, tab string) ([]Restoration, error) {
	return s.restorations(ctx, "tab = ? ORDER BY id DESC LIMIT ?", tab, maxUndoable)
}

func (s *Store) restorations(ctx context.Context, where string, args ...any) ([]Restoration, error) {
	return store.Query(ctx, s.db, func(rows *sql.Rows) (r Restoration, err error) {
		var paths []byte
		err = rows.Scan(&r.ID, &r.At, &r.Cause, &r.saved, &r.written, &paths, &r.Cut)
		return r, errors.Join(err, json.Unmarshal(paths, &r.Paths))
	}, "SELECT id, at, cause, saved, written, paths, cut FROM restorations WHERE "+where, args...)
}

// Restoration returns one that can still be undone.
func (s *Store) Restoration(ctx context.Context, tab string, id int64) (Restoration, error) {
	found, err := s.restorations(ctx, "tab = ? AND id = ?", tab, id)
	if err != nil {
		return Restoration{}, err
	}
	if len(found) == 0 {
		return Restoration{}, fault.NotFound("this has been undone already, or is too old to undo")
	}
	return found[0], nil
}

// Undo brings back the files that a restoration replaced. It stays on offer while any of
// them has to be left, since it holds their only copy, and until its conversation is back.
func (s *Store) Undo(ctx context.Context, tab string, folder git.Folder, id int64) (Restored, error) {
	done := Restored{Paths: []string{}}
	r, err := s.Restoration(ctx, tab, id)
	if err == nil && len(r.Paths) > 0 {
		done, err = s.restore(ctx, folder, r.written, r.saved, r.Paths, func(string, []string) error { return nil })
	}
	if err != nil || len(done.Left) > 0 || len(r.Cut) > 0 {
		return done, err
	}
	return done, s.drop(ctx, "restorations WHERE id = ?", id)
}
