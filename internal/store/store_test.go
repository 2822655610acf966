package store_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/store"
)

func rawDatabase(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "reins.db")
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), script)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	return path
}

func settingIn(t *testing.T, db *sql.DB) (value string) {
	t.Helper()
	require.NoError(t, db.QueryRowContext(t.Context(), "SELECT value FROM settings").Scan(&value))
	return value
}

func TestAnOlderFormatIsBackedUpThenUpgradedWhole(t *testing.T) {
	first, err := os.ReadFile("migrations/001_conversations.sql")
	require.NoError(t, err)
	path := rawDatabase(t, string(first)+"INSERT INTO settings VALUES ('key', 'kept'); PRAGMA user_version = 1")
	db, err := store.Open(path)
	require.NoError(t, err)
	defer db.Close()
	require.Equal(t, "kept", settingIn(t, db.Read))
	require.NoError(t, db.Exec(t.Context(), "DELETE FROM devices"))
	backup, err := sql.Open("sqlite", path+".format-1.backup")
	require.NoError(t, err)
	defer backup.Close()
	require.Equal(t, "kept", settingIn(t, backup))
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	path := rawDatabase(t, "CREATE TABLE future (x); PRAGMA user_version = 9999")
	before, err := os.ReadFile(path)
	require.NoError(t, err)
	_, err = store.Open(path)
	require.ErrorContains(t, err, "newer Reins")
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, before, after)
}

func TestADamagedDatabaseIsSetAside(t *testing.T) {
	path, damaged := filepath.Join(t.TempDir(), "reins.db"), strings.Repeat("not a database ", 500)
	require.NoError(t, os.WriteFile(path, []byte(damaged), 0o600))
	_, err := store.Open(path)
	require.True(t, store.Damaged(err), err)
	aside, err := store.SetAside(path)
	require.NoError(t, err)
	db, err := store.Open(path)
	require.NoError(t, err)
	defer db.Close()
	kept, err := os.ReadFile(aside)
	require.NoError(t, err)
	require.Equal(t, damaged, string(kept))
}

func TestAFolderCanHaveAnyName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Work (old) 桌面 #1 %20&")
	require.NoError(t, os.Mkdir(dir, 0o700))
	db, err := store.Open(filepath.Join(dir, "reins.db"))
	require.NoError(t, err)
	require.NoError(t, db.Close())
	info, err := os.Stat(filepath.Join(dir, "reins.db"))
	require.NoError(t, err)
	require.Positive(t, info.Size())
}

func TestAFullDiskIsNamedAndWritingRecovers(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
	require.NoError(t, err)
	defer db.Close()
	const insert = "INSERT INTO settings VALUES ('large', hex(zeroblob(100000)))"
	require.NoError(t, db.Exec(t.Context(), "PRAGMA max_page_count = 1"))
	require.ErrorContains(t, db.Exec(t.Context(), insert), "is full")
	require.NoError(t, db.Exec(t.Context(), "PRAGMA max_page_count = 100000"))
	require.NoError(t, db.Exec(t.Context(), insert))
}

// A migration that slipped in between two others would never run on a database that has the later one.
func TestMigrationsAreNumberedWithoutGaps(t *testing.T) {
	steps, err := os.ReadDir("migrations")
	require.NoError(t, err)
	for i, step := range steps {
		require.True(t, strings.HasPrefix(step.Name(), fmt.Sprintf("%03d_", i+1)), step.Name())
	}
}

func TestShrinkingDisturbsNoQuery(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Exec(t.Context(), "INSERT INTO settings SELECT value, hex(randomblob(9000)) FROM json_each('[1,2,3]')"))
	bytes := 0
	require.NoError(t, store.Each(t.Context(), db, func(rows *sql.Rows) (bool, error) {
		require.NoError(t, db.Shrink(t.Context()))
		var value string
		err := rows.Scan(&value)
		bytes += len(value)
		return true, err
	}, "SELECT value FROM settings"))
	require.Equal(t, 3*18000, bytes)
	require.NoError(t, db.Shrink(t.Context()))
	require.NoError(t, db.Exec(t.Context(), "UPDATE settings SET value = 'new'"))
	require.Equal(t, "new", settingIn(t, db.Read))
}

func TestADatabaseThatWasMovedAwayIsNotMadeAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be moved")
	}
	path := filepath.Join(t.TempDir(), "reins.db")
	db, err := store.Open(path)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, os.Rename(path, path+".moved"))
	require.Error(t, db.Read.PingContext(t.Context()))
	require.NoFileExists(t, path)
}
