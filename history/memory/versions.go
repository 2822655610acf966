package memory

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/store"
	"reins/internal/workspace"
)

// Files lists every file that has been backed up, those of the Junie home first.
func Files(ctx context.Context, db *store.DB) ([]api.MemoryFile, error) {
	list := []api.MemoryFile{}
	err := store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		var file api.MemoryFile
		var version api.MemoryVersion
		err := rows.Scan(&file.Path, &file.Project, &file.Kind, &version.ID, &version.At, &version.Gone)
		if len(list) == 0 || list[len(list)-1].Path != file.Path {
			list = append(list, file)
		}
		list[len(list)-1].Versions = append(list[len(list)-1].Versions, version)
		return true, err
	}, "SELECT path, project, kind, id, at, text IS NULL FROM memory_versions ORDER BY project, path, id DESC")
	return list, err
}

// Version returns a version's text, and how it differs from the one before.
func Version(ctx context.Context, db *store.DB, id int64) (api.MemoryText, error) {
	var path string
	var text, before sql.NullString
	err := db.Read.QueryRowContext(ctx, `SELECT path, text, (SELECT text FROM memory_versions WHERE path = v.path AND id < v.id ORDER BY id DESC LIMIT 1)
		FROM memory_versions v WHERE id = ?`, id).Scan(&path, &text, &before)
	if errors.Is(err, sql.ErrNoRows) {
		return api.MemoryText{}, fault.NotFound("there is no backup %d", id)
	}
	diff := workspace.Compare(filepath.Base(path), before.String, text.String)
	diff.Created, diff.Deleted = !before.Valid, !text.Valid
	return api.MemoryText{Text: text.String, Diff: diff}, err
}
