// Package memory keeps versions of what Junie is told and what it has learned: guidelines,
// local agents and commands, and each project's .junie/memory.
package memory

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"reins/agents/junie/config"
	"reins/agents/junie/files"
	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/store"
	"reins/internal/textfile"
	"reins/internal/workspace"
	"reins/project/guidelines"
)

// maxFolderFiles stops a walk through a folder that is not what its name says.
const maxFolderFiles = 1000

type snapshot struct{ project, kind, text string }

// collector gathers the files as they are now, by path.
type collector struct {
	found    map[string]snapshot
	problems []string
}

// Backup stores a new version of each file that has changed or gone. The projects are dirs and those
// of Junie's sessions; args are the user's own flags for Junie. Text passes through mask.
func Backup(ctx context.Context, db *store.DB, env proc.Env, args, dirs []string, mask func(string) string) (api.MemoryBackup, error) {
	c, home := collector{found: map[string]snapshot{}, problems: []string{}}, files.Home(env)
	sessions, _, err := files.Sessions(home)
	if err != nil {
		c.problems = append(c.problems, err.Error())
	}
	for _, session := range sessions {
		dirs = append(dirs, session.Dir)
	}
	slices.Sort(dirs)
	c.collect(config.Load(home, env, args), false)
	for _, dir := range slices.Compact(dirs) {
		if folder, err := workspace.Folder(dir); err == nil && filepath.IsAbs(dir) {
			c.collect(config.Load(folder, env, args), true)
		}
	}
	report := api.MemoryBackup{Saved: []string{}}
	err = db.Write(ctx, func(tx *sql.Tx) error { return c.save(ctx, tx, mask, &report) })
	slices.Sort(c.problems)
	report.Problems = slices.Compact(c.problems)
	return report, err
}

// collect takes the files of a project, or else those of the Junie home. Extensions are not the user's to lose.
func (c *collector) collect(setup *config.Setup, isProject bool) {
	take := func(root config.Root, kind, path string) {
		project := setup.Dir
		if root.Scope == config.User {
			project = ""
		}
		if root.Scope != config.Extension && isProject == (project != "") {
			c.read(setup, root, path, snapshot{project: project, kind: kind})
		}
	}
	if !isProject {
		take(config.Root{Scope: config.User}, "guidelines", filepath.Join(setup.Home, "AGENTS.md"))
	}
	list := guidelines.List(setup)
	for _, file := range list.Files {
		if file.Active {
			take(config.Root{Scope: file.Scope, Shared: file.Scope != config.User}, "guidelines", file.Path)
		}
	}
	for _, kind := range []config.Kind{config.Agent, config.Command} {
		for _, root := range setup.Roots(kind) {
			for _, path := range config.List(root.Path, ".md") {
				take(root, string(kind), path)
			}
		}
	}
	seen := 0
	_ = filepath.WalkDir(filepath.Join(setup.Dir, ".junie", "memory"), func(path string, entry fs.DirEntry, err error) error {
		if seen++; seen > maxFolderFiles {
			c.problems = append(c.problems, "too many files in "+filepath.Dir(path)+"; the rest were left out")
			return fs.SkipAll
		}
		if err == nil && !entry.IsDir() { // most projects have no such folder
			take(config.Root{Scope: config.Project, Shared: true}, "memory", path)
		}
		return nil
	})
}

func (c *collector) read(setup *config.Setup, root config.Root, path string, file snapshot) {
	data, err := setup.ReadText(root, path)
	if err != nil {
		c.problems = append(c.problems, err.Error())
	} else if _, known := c.found[path]; data != nil && !known {
		file.text = textfile.Clean(data)
		c.found[path] = file
	}
}

func (c *collector) save(ctx context.Context, tx *sql.Tx, mask func(string) string, report *api.MemoryBackup) error {
	now := store.Millis()
	for _, path := range slices.Sorted(maps.Keys(c.found)) {
		file := c.found[path]
		result, err := tx.ExecContext(ctx, `INSERT INTO memory_versions (path, project, kind, at, text) SELECT ?1, ?2, ?3, ?4, ?5
			WHERE ?5 IS NOT (SELECT text FROM memory_versions WHERE path = ?1 ORDER BY id DESC LIMIT 1)`, path, file.project, file.kind, now, mask(file.text))
		if err != nil {
			return err
		}
		if added, _ := result.RowsAffected(); added > 0 {
			report.Saved = append(report.Saved, path)
		} else {
			report.Unchanged++
		}
	}
	gone, err := deletedFiles(ctx, tx)
	if err != nil {
		return err
	}
	for _, path := range gone {
		if _, err := tx.ExecContext(ctx, `INSERT INTO memory_versions (path, project, kind, at)
			SELECT path, project, kind, ? FROM memory_versions WHERE path = ? LIMIT 1`, now, path); err != nil {
			return err
		}
	}
	report.Saved = append(report.Saved, gone...)
	return nil
}

// deletedFiles returns the files whose last version has text but which no longer exist.
func deletedFiles(ctx context.Context, tx *sql.Tx) (paths []string, err error) {
	rows, err := tx.QueryContext(ctx, "SELECT path FROM memory_versions WHERE id IN (SELECT max(id) FROM memory_versions GROUP BY path) AND text IS NOT NULL")
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var path string
		if err := rows.Scan(&path); err != nil {
			return nil, err
		}
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, path)
		}
	}
	return paths, rows.Err()
}
