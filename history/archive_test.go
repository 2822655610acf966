package history_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/history"
	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/proc"
	"reins/internal/secret"
	"reins/internal/store"
	"reins/internal/transcript"
)

type fields = filestest.Fields

const knownKey = "sk-known-to-reins"

// world is an archive over an empty database and an empty Junie home.
type world struct {
	*history.Archive
	t         testing.TB
	env       proc.Env
	dir, home string
}

func (w *world) Masker() func(string) string {
	var keys secret.Masker
	keys.Add(knownKey)
	return keys.Mask
}

func newWorld(t testing.TB) *world {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	db, err := store.Open(filepath.Join(dir, "reins.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	w := &world{t: t, dir: dir, home: filepath.Join(dir, ".junie"), env: proc.Env{"HOME=" + dir, "USERPROFILE=" + dir, "LOCALAPPDATA=" + dir}}
	w.Archive = &history.Archive{DB: db, Env: func() proc.Env { return w.env }, Keys: w, Attachments: filepath.Join(dir, "attachments"), Topics: &notify.Topics{}}
	return w
}

func (w *world) session(id string, log *filestest.Log) {
	log.Save(w.t, w.home, id, "Title of "+id, "/project")
}

func (w *world) file(session, name string) string {
	return filepath.Join(w.home, "sessions", session, name)
}

func (w *world) importWith(request api.ImportRequest) api.ImportReport {
	w.t.Helper()
	report, err := w.Import(w.t.Context(), request)
	require.NoError(w.t, err)
	return report
}

func (w *world) importAll() api.ImportReport { return w.importWith(api.ImportRequest{}) }

func reasons(report api.ImportReport) (text string) {
	for _, skip := range report.Skips {
		text += skip.Path + ": " + skip.Reason + "\n"
	}
	return text
}

func (w *world) list(query api.HistoryQuery) []api.Archived {
	w.t.Helper()
	list, err := w.List(w.t.Context(), query)
	require.NoError(w.t, err)
	return list
}

func (w *world) ids(query api.HistoryQuery) (ids []string) {
	for _, c := range w.list(query) {
		ids = append(ids, c.ID)
	}
	return ids
}

func (w *world) found(text string) []string { return w.ids(api.HistoryQuery{Text: text}) }

func (w *world) detail(id string) api.ArchivedDetail {
	w.t.Helper()
	detail, err := w.Detail(w.t.Context(), id)
	require.NoError(w.t, err)
	return detail
}

func (w *world) items(id string) (items []transcript.Item) {
	for item, err := range transcript.All(w.t.Context(), w.DB, id, 0) {
		require.NoError(w.t, err)
		items = append(items, item)
	}
	return items
}

func (w *world) texts(id string) (texts []string) {
	for _, item := range w.items(id) {
		texts = append(texts, string(item.Kind)+":"+item.Title+item.Text)
	}
	return texts
}

func (w *world) stats(filter api.HistoryFilter) api.Stats {
	w.t.Helper()
	stats, err := w.Stats(w.t.Context(), filter)
	require.NoError(w.t, err)
	return stats
}

func (w *world) inputTokens() int { return int(w.stats(api.HistoryFilter{}).Total.Input) }

// tab stores a tab as the tab manager would.
func (w *world) tab(id, session string, openedAt int64, spent int64, items ...transcript.Item) {
	batch := transcript.Batch{
		Conversation: transcript.Conversation{ID: id, Source: transcript.SourceTab, Agent: "junie", SessionID: session, CreatedAt: openedAt, UpdatedAt: openedAt, State: []byte("{}")},
		Items:        items,
		Spending:     []transcript.Spending{{At: openedAt, Agent: "junie", Model: "v1:12:jetbrains-ai:gpt-5", Usage: transcript.Usage{Input: spent}}},
	}
	require.NoError(w.t, w.DB.Write(w.t.Context(), func(tx *sql.Tx) error { return batch.Save(w.t.Context(), tx) }))
}

func (w *world) holds(text string) bool { return strings.Contains(w.stored(), text) }

// stored returns the bytes of the database's files, and its raw copies unpacked.
func (w *world) stored() string {
	decoder, err := zstd.NewReader(nil)
	require.NoError(w.t, err)
	defer decoder.Close()
	frames, err := store.Query(w.t.Context(), w.DB, func(rows *sql.Rows) (string, error) {
		var frame []byte
		require.NoError(w.t, rows.Scan(&frame))
		text, err := decoder.DecodeAll(frame, nil)
		return string(text), err
	}, "SELECT data FROM raw_copies")
	require.NoError(w.t, err)
	for _, name := range []string{"reins.db", "reins.db-wal"} {
		data, err := os.ReadFile(filepath.Join(w.dir, name))
		require.NoError(w.t, err)
		frames = append(frames, string(data))
	}
	return strings.Join(frames, "")
}
