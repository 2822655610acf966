// Package history keeps past conversations: it imports Junie's from the terminal and the IDE,
// and lists, searches and counts them together with Reins's own tabs.
package history

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"reins/agents/junie/files"
	"reins/agents/junie/files/ide"
	"reins/history/memory"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/notify"
	"reins/internal/proc"
	"reins/internal/store"
	"reins/internal/transcript"
)

// junie is the one agent whose own files are imported.
const junie = "junie"

const changedTopic, progressTopic = "history", "import"

// Keys is what the archive needs to know of the user's model keys.
type Keys interface {
	// Masker returns a function that hides every key that Reins knows. It may open the keychain.
	Masker() func(string) string
}

// Archive is every stored conversation. Set its exported fields before use.
type Archive struct {
	DB   *store.DB
	Env  func() proc.Env
	Keys Keys
	// Attachments is the folder that holds <conversation>/<attachment>/<name>, for tabs too.
	Attachments string
	// Topics is told when conversations change, and as an import goes on.
	Topics *notify.Topics

	importing sync.Mutex
	progress  atomic.Pointer[api.ImportProgress]
	// turns holds each turn that is running.
	turns sync.Map
}

// homes returns the Junie homes, the user's own first.
func homes(env proc.Env) []string { return withPathList(files.Home(env), env.Get("REINS_JUNIE_ROOTS")) }

func ideRoots(env proc.Env) []string {
	return withPathList(ide.CacheRoot(env), env.Get("REINS_JUNIE_IDE_ROOTS"))
}

func withPathList(first, list string) []string {
	paths := []string{first}
	for _, path := range filepath.SplitList(list) {
		if path != "" && !slices.Contains(paths, filepath.Clean(path)) {
			paths = append(paths, filepath.Clean(path))
		}
	}
	return paths
}

// Dirs returns the folder of every conversation.
func (a *Archive) Dirs(ctx context.Context) ([]string, error) {
	return store.Column[string](ctx, a.DB, "SELECT DISTINCT dir FROM conversations WHERE dir != '' ORDER BY dir")
}

// Progress returns how far the running import has come.
func (a *Archive) Progress() api.ImportProgress {
	return *cmp.Or(a.progress.Load(), &api.ImportProgress{})
}

// BackUpMemory saves a version of the memory files of the Junie home and of every known project.
// Args are the user's own flags for Junie, which can name a guidelines file.
func (a *Archive) BackUpMemory(ctx context.Context, args []string) (api.MemoryBackup, error) {
	dirs, err := a.Dirs(ctx)
	if err != nil {
		return api.MemoryBackup{}, err
	}
	return memory.Backup(ctx, a.DB, a.Env(), args, dirs, a.Keys.Masker())
}

// Status describes the archive as a whole.
func (a *Archive) Status(ctx context.Context) (status api.ArchiveStatus, err error) {
	env := a.Env()
	status.Places = append(homes(env), ideRoots(env)...)
	if status.Dirs, err = a.Dirs(ctx); err != nil {
		return status, err
	}
	models, err := store.Column[string](ctx, a.DB, "SELECT DISTINCT model FROM usage")
	if err != nil {
		return status, err
	}
	status.Models = modelNames(models)
	err = a.DB.Read.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM conversations c WHERE source != 'tab' AND `+listed+`),
		(page_count - freelist_count) * page_size, (SELECT coalesce(sum(length(data)), 0) FROM raw_copies)
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&status.Imported, &status.Bytes, &status.RawBytes)
	return status, err
}

// find returns a conversation and, for an imported one, how far it has been read.
func (a *Archive) find(ctx context.Context, id string) (c transcript.Conversation, p position, err error) {
	err = a.DB.Read.QueryRowContext(ctx, "SELECT * FROM conversations WHERE id = ?", id).
		Scan(&c.ID, &c.Source, &c.Agent, &c.SessionID, &c.Title, &c.Dir, &c.CreatedAt, &c.UpdatedAt, &c.State)
	if errors.Is(err, sql.ErrNoRows) {
		return c, p, fault.NotFound("there is no conversation %q; `reins history list` shows them", id)
	}
	if err != nil || c.Source == transcript.SourceTab {
		return c, p, err
	}
	p, err = decodePosition(c.State)
	return c, p, err
}
