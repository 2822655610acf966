package checkpoint

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"reins/internal/store"
	"reins/internal/workspace/git"
	"reins/internal/workspace/snapshot"
)

// A checkpoint keeps old versions of files in the user's repository, so there is an end to both
// their number and their age. Git's own reflog keeps abandoned commits for 30 days too.
const (
	maxPerTab = 100
	maxAge    = 30 * 24 * time.Hour
)

// owner is a tab that has refs in the repository at dir.
type owner struct{ tab, dir string }

// prune drops a tab's surplus, and whatever is too old in any tab.
func (s *Store) prune(ctx context.Context, tab string) error {
	oldest := store.Millis() - maxAge.Milliseconds()
	return errors.Join(
		s.drop(ctx, "checkpoints WHERE tab = ?1 AND id NOT IN (SELECT id FROM checkpoints WHERE tab = ?1 ORDER BY id DESC LIMIT ?2)", tab, maxPerTab),
		s.drop(ctx, "checkpoints WHERE began < ?", oldest),
		s.drop(ctx, "restorations WHERE at < ?", oldest))
}

// Forget drops all that is kept for a tab.
func (s *Store) Forget(ctx context.Context, tab string) error {
	return errors.Join(s.drop(ctx, "checkpoints WHERE tab = ?", tab), s.drop(ctx, "restorations WHERE tab = ?", tab))
}

// drop deletes the rows of a table that meet a condition, and then their refs.
func (s *Store) drop(ctx context.Context, rowsWhere string, args ...any) error {
	owners, err := store.Query(ctx, s.db, func(rows *sql.Rows) (o owner, err error) {
		err = rows.Scan(&o.tab, &o.dir)
		return o, err
	}, "SELECT DISTINCT tab, dir FROM "+rowsWhere, args...)
	if err != nil || len(owners) == 0 {
		return err
	}
	s.files.Lock()
	defer s.files.Unlock()
	err = s.db.Exec(ctx, "DELETE FROM "+rowsWhere, args...)
	for _, o := range owners {
		err = errors.Join(err, s.release(ctx, o))
	}
	return err
}

// release lets git collect the trees that no row names any more.
func (s *Store) release(ctx context.Context, o owner) error {
	folder, err := git.Open(ctx, o.dir)
	if err != nil {
		return nil //nolint:nilerr // with no repository there are no refs
	}
	pairs, err := store.Query(ctx, s.db, func(rows *sql.Rows) ([]string, error) {
		pair := make([]string, 2)
		return pair, rows.Scan(&pair[0], &pair[1])
	}, "SELECT before, after FROM checkpoints WHERE tab = ?1 UNION SELECT saved, written FROM restorations WHERE tab = ?1", o.tab)
	if err != nil {
		return err
	}
	return snapshot.KeepOnly(ctx, folder.Repo, o.tab, slices.Concat(pairs...))
}
