package store

import (
	"bytes"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// The format version is the number of these files that have been applied, in name order.
//
//go:embed migrations/*.sql
var migrations embed.FS

func migrate(db *sql.DB, path string) error {
	ctx := context.Background()
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	// Reading the schema table makes SQLite notice a damaged file now.
	if err := db.QueryRowContext(ctx, "SELECT user_version FROM pragma_user_version, (SELECT count(*) FROM sqlite_schema)").Scan(&version); err != nil {
		return err
	}
	switch {
	case version == len(steps):
		return nil
	case version > len(steps):
		return fmt.Errorf("it was written by a newer Reins (format %d, this one reads up to %d); update Reins", version, len(steps))
	case version > 0:
		if err := backUp(ctx, db, fmt.Sprintf("%s.format-%d.backup", path, version)); err != nil {
			return fmt.Errorf("cannot back it up before upgrading it: %w", err)
		}
	}
	var script bytes.Buffer
	for _, step := range steps[version:] {
		text, err := migrations.ReadFile(step)
		if err != nil {
			return err
		}
		script.Write(append(text, '\n'))
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf("PRAGMA journal_mode = WAL; BEGIN;\n%sPRAGMA user_version = %d; COMMIT;", &script, len(steps)))
	return err
}

func backUp(ctx context.Context, db *sql.DB, target string) error {
	// VACUUM INTO accepts an empty file, and keeps its mode.
	if err := os.WriteFile(target, nil, 0o600); err != nil {
		return err
	}
	_, err := db.ExecContext(ctx, "VACUUM INTO ?", target)
	return err
}

// SetAside renames a closed database, with its journal, and returns its new path.
func SetAside(path string) (string, error) {
	aside := path + ".damaged-" + time.Now().Format("20060102-150405.000")
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("the database is damaged and cannot be set aside: %w", err)
		}
	}
	return aside, nil
}
