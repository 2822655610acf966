// Package checkpoint remembers a folder before and after each turn of a tab, works out
// which changes were that tab's, and takes them back in a way that can be undone.
package checkpoint

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"reins/internal/store"
	"reins/internal/transcript"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// recordTimeout keeps a git that hangs, as on a dead network drive, from holding a turn for good.
const recordTimeout = time.Minute

// Store keeps checkpoints: their files in each repository, and their order in the database.
type Store struct {
	db *store.DB
	// flush brings a tab's transcript in the database up to date.
	flush func(tab string) error

	// files is held for writing while files are restored or refs pruned, so that no
	// checkpoint sees half of either.
	files sync.RWMutex
	// running maps a tab to the id of its turn that has begun and not ended.
	running sync.Map
}

// NewStore returns a Store that calls flush before it reads a tab's transcript.
func NewStore(db *store.DB, flush func(tab string) error) *Store {
	return &Store{db: db, flush: flush}
}

// turn is one row of checkpoints.
type turn struct {
	id             int64
	tab, item, dir string
	seq            int64
	began, ended   int64
	before         snapshot.Snapshot
	// after is empty while the turn runs, and if Reins crashed during it.
	after string
	// problem says why there is no checkpoint.
	problem string
}

func (s *Store) turns(ctx context.Context, where string, args ...any) ([]turn, error) {
	return store.Query(ctx, s.db, func(rows *sql.Rows) (t turn, err error) {
		var omitted []byte
		err = rows.Scan(&t.id, &t.tab, &t.item, &t.seq, &t.dir, &t.began, &t.ended,
			&t.before.Tree, &t.before.Branch.Head, &omitted, &t.after, &t.problem)
		return t, errors.Join(err, json.Unmarshal(omitted, &t.before.Omitted))
	}, "SELECT id, tab, item, seq, dir, began, ended, before, head, omitted, after, problem FROM checkpoints WHERE rewound = 0 AND "+where, args...)
}

func (s *Store) isRunning(t turn) bool {
	id, _ := s.running.Load(t.tab)
	return id == t.id
}

// record takes a snapshot that git will keep.
func record(ctx context.Context, tab, dir string) (snapshot.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	folder, err := git.Open(ctx, dir)
	if err != nil {
		return snapshot.Snapshot{}, err
	}
	taken, err := snapshot.Take(ctx, folder)
	if err != nil {
		return snapshot.Snapshot{}, err
	}
	return taken, snapshot.Keep(ctx, folder.Repo, tab, taken.Tree)
}

// Begin records a folder before the turn on a message. If it cannot, it records why.
func (s *Store) Begin(ctx context.Context, tab, dir string, message transcript.Item) error {
	s.files.RLock()
	defer s.files.RUnlock()
	began, problem := store.Millis(), ""
	before, err := record(ctx, tab, dir)
	select {
	case <-ctx.Done():
		return nil // The turn was stopped before it began.
	default:
	}
	if err != nil {
		before, problem = snapshot.Snapshot{}, err.Error()
	}
	omitted, err := json.Marshal(before.Omitted)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		var id int64
		err := tx.QueryRowContext(ctx, `INSERT INTO checkpoints (tab, item, seq, dir, began, before, head, omitted, problem)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
			tab, message.ID, message.Seq, dir, began, before.Tree, before.Branch.Head, string(omitted), problem).Scan(&id)
		if err == nil && problem == "" {
			s.running.Store(tab, id)
		}
		return err
	})
}

// End records the folder as a turn left it, and prunes old checkpoints.
func (s *Store) End(ctx context.Context, tab, dir string) error {
	return errors.Join(s.end(ctx, tab, dir), s.prune(ctx, tab))
}

func (s *Store) end(ctx context.Context, tab, dir string) error {
	id, ok := s.running.Load(tab)
	if !ok {
		return nil
	}
	defer s.running.Delete(tab)
	s.files.RLock()
	defer s.files.RUnlock()
	after, err := record(ctx, tab, dir)
	if err != nil {
		return err
	}
	return s.db.Exec(ctx, "UPDATE checkpoints SET after = ?, ended = ? WHERE id = ?", after.Tree, store.Millis(), id)
}
