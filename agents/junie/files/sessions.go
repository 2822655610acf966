package files

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"reins/internal/fault"
	"reins/internal/textfile"
)

// Session is a CLI session that has a log.
type Session struct {
	ID   string
	Home string
	// Title and Dir are empty where only the log knows them.
	Title, Dir           string
	CreatedAt, UpdatedAt int64
	// ForkedFrom is the id of the session that this one began as a copy of, if Junie says.
	ForkedFrom string
	// Log describes events.jsonl as it was when the session was listed.
	Log fs.FileInfo
}

// LogPath returns the path of a session's event log.
func LogPath(home, id string) string { return filepath.Join(home, "sessions", id, "events.jsonl") }

// Folder returns the session's folder.
func (s Session) Folder() string { return filepath.Dir(LogPath(s.Home, s.ID)) }

// Sessions lists a home's sessions, newest first, without opening their logs. It also
// returns the folders that have no log, which Junie leaves when it is never prompted.
func Sessions(home string) (sessions []Session, unprompted []string, err error) {
	entries, err := os.ReadDir(filepath.Join(home, "sessions"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, fault.Unavailable("cannot list Junie's sessions: %w", err)
	}
	index := readIndex(home)
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		if session, ok := describe(home, entry.Name(), index); ok {
			sessions = append(sessions, session)
		} else {
			unprompted = append(unprompted, entry.Name())
		}
	}
	slices.SortStableFunc(sessions, func(a, b Session) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return sessions, unprompted, nil
}

// FindSession returns one session, or a fault if the home has no log for it.
func FindSession(home, id string) (Session, error) {
	if filepath.IsLocal(id) && filepath.Base(id) == id {
		if session, ok := describe(home, id, readIndex(home)); ok {
			return session, nil
		}
	}
	return Session{}, fault.NotFound("there is no Junie session %q in %s", id, filepath.Join(home, "sessions"))
}

// readIndex returns the newest whole line of each session.
func readIndex(home string) map[string]gjson.Result {
	index := map[string]gjson.Result{}
	text, _ := os.ReadFile(filepath.Join(home, "sessions", "index.jsonl")) // sessions are listed without it
	for line := range strings.Lines(textfile.Clean(text)) {
		if !json.Valid([]byte(line)) {
			continue
		}
		entry := gjson.Parse(line)
		id := entry.Get("sessionId").Str
		if known, ok := index[id]; !ok || entry.Get("updatedAt").Int() >= known.Get("updatedAt").Int() {
			index[id] = entry
		}
	}
	return index
}

func describe(home, id string, index map[string]gjson.Result) (Session, bool) {
	path := LogPath(home, id)
	log, err := os.Stat(path)
	if err != nil || !log.Mode().IsRegular() {
		return Session{}, false
	}
	entry, indexed := index[id]
	if !indexed {
		entry = readSmall(filepath.Join(filepath.Dir(path), "summary.json"))
	}
	metadata := readSmall(filepath.Join(filepath.Dir(path), "session_metadata.json"))
	return Session{
		ID:         id,
		Home:       home,
		Title:      cmp.Or(metadata.Get("explicitTitle").Str, entry.Get("taskName").Str),
		Dir:        entry.Get("projectDir").Str,
		CreatedAt:  entry.Get("createdAt").Int(),
		UpdatedAt:  cmp.Or(entry.Get("updatedAt").Int(), log.ModTime().UnixMilli()),
		ForkedFrom: FirstText(metadata, "forkedFrom", "forkedFrom.sessionId", "forkedFrom.id"),
		Log:        log,
	}, true
}

// readSmall returns a small JSON file's content, or nothing if it is missing or damaged.
func readSmall(path string) gjson.Result {
	data, _ := textfile.Read(path)
	if len(data) == 0 {
		return gjson.Result{}
	}
	text := strings.TrimPrefix(string(data), textfile.BOM)
	if !json.Valid([]byte(text)) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// FirstText returns the first of the fields that is a string with something in it.
func FirstText(value gjson.Result, paths ...string) string {
	for _, path := range paths {
		if text := value.Get(path).Str; text != "" {
			return text
		}
	}
	return ""
}
