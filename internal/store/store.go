// Package store opens the SQLite database and runs its transactions.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"reins/internal/fault"
)

// maxReaders bounds memory: each connection has a page cache of its own.
const maxReaders, idleReaders = 4, 2

// DB is one writing connection beside a pool of readers.
type DB struct {
	// Read runs queries. It cannot write.
	Read   *sql.DB
	writer *sql.DB
}

// Open opens the database at path, creating it or bringing it up to date. One from
// a newer Reins is refused untouched.
func Open(path string) (*DB, error) {
	db, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the database %s: %w", path, err)
	}
	return db, nil
}

func open(path string) (*DB, error) {
	// SQLite would create the file readable by everyone, and gives its journal the same mode.
	file, err := os.OpenFile(path, os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	// Without secure_delete, old versions of a conversation's text would outlive it in free pages.
	writer, err := sql.Open("sqlite", address(path, "synchronous(NORMAL)", "foreign_keys(1)", "secure_delete(1)", "journal_size_limit(16777216)"))
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	if err := migrate(writer, path); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	readers, err := sql.Open("sqlite", address(path, "query_only(1)"))
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(idleReaders)
	return &DB{Read: readers, writer: writer}, nil
}

// address is for a file that exists. A connection made later must not create one in place of one that was moved away.
func address(path string, pragmas ...string) string {
	query := url.Values{"_pragma": append([]string{"busy_timeout(10000)"}, pragmas...), "_txlock": {"immediate"}, "mode": {"rw"}}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return location.String()
}

// Write runs change in a transaction that survives a crash of Reins.
func (db *DB) Write(ctx context.Context, change func(*sql.Tx) error) error {
	return db.write(ctx, false, change)
}

// WriteDurably is Write for what must survive a power cut too. It waits for the disk.
func (db *DB) WriteDurably(ctx context.Context, change func(*sql.Tx) error) error {
	return db.write(ctx, true, change)
}

// Exec runs one statement as Write does.
func (db *DB) Exec(ctx context.Context, statement string, args ...any) error {
	_, err := db.writer.ExecContext(ctx, statement, args...)
	return explain(err)
}

func (db *DB) write(ctx context.Context, durable bool, change func(*sql.Tx) error) (err error) {
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return explain(err)
	}
	defer func() { _ = conn.Close() }()
	if durable {
		if _, err := conn.ExecContext(ctx, "PRAGMA synchronous = FULL"); err != nil {
			return explain(err)
		}
		// Should this fail, later writes are only slower.
		defer func() { _, _ = conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA synchronous = NORMAL") }()
	}
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return explain(err)
	}
	return explain(tx.Commit())
}

// Checkpoint copies the write-ahead log into the database, beside the writer, as far as it can at once.
func (db *DB) Checkpoint(ctx context.Context) error {
	_, err := db.Read.ExecContext(ctx, "PRAGMA wal_checkpoint")
	return explain(err)
}

// EmptyLog leaves nothing in the write-ahead log.
func (db *DB) EmptyLog(ctx context.Context) error {
	var busy bool
	err := db.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
	if busy {
		return fault.Unavailable("another program is reading the database, so its log still holds deleted text; Reins empties it at its next start")
	}
	return explain(err)
}

// Shrink hands back the memory of the connections that are not in use. The writer stays open: a full
// disk would have no room for a new write-ahead log, without which nothing can be read either.
func (db *DB) Shrink(ctx context.Context) error {
	db.Read.SetMaxIdleConns(0)
	db.Read.SetMaxIdleConns(idleReaders)
	return errors.Join(db.Exec(ctx, "PRAGMA shrink_memory"), trim())
}

// Close closes every connection.
func (db *DB) Close() error {
	return errors.Join(db.Read.Close(), db.writer.Close())
}

// Query runs a query and turns each row into a value.
func Query[T any](ctx context.Context, db *DB, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	values := []T{}
	err := Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		value, err := scan(rows)
		values = append(values, value)
		return true, err
	}, query, args...)
	return values, err
}

// Column runs a query that has one column.
func Column[T any](ctx context.Context, db *DB, query string, args ...any) ([]T, error) {
	return Query(ctx, db, func(rows *sql.Rows) (value T, err error) {
		err = rows.Scan(&value)
		return value, err
	}, query, args...)
}

// Each runs a query and calls visit for each row, until it returns false or an error.
func Each(ctx context.Context, db *DB, visit func(*sql.Rows) (more bool, err error), query string, args ...any) error {
	rows, err := db.Read.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	return eachRow(rows, visit)
}

func eachRow(rows *sql.Rows, visit func(*sql.Rows) (more bool, err error)) error {
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if more, err := visit(rows); err != nil || !more {
			return err
		}
	}
	return rows.Err()
}

// Millis is the time as the database and the API hold it.
func Millis() int64 { return time.Now().UnixMilli() }

func explain(err error) error {
	switch resultCode(err) {
	case sqlitelib.SQLITE_FULL:
		return fault.New(http.StatusInsufficientStorage, "the disk that holds Reins's data is full; free some space and try again")
	case sqlitelib.SQLITE_READONLY, sqlitelib.SQLITE_IOERR, sqlitelib.SQLITE_CANTOPEN:
		return fault.New(http.StatusInsufficientStorage, "cannot write to Reins's data folder; check that its disk is writable and has room (%w)", err)
	}
	return err
}

// Damaged reports whether an error comes from a damaged database.
func Damaged(err error) bool {
	code := resultCode(err)
	return code == sqlitelib.SQLITE_CORRUPT || code == sqlitelib.SQLITE_NOTADB
}

// resultCode returns SQLite's primary result code, or 0 for any other error.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}
