package history

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"reins/agents/junie/files"
	"reins/agents/junie/files/ide"
	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/store"
)

const (
	chainPrefix = "chain-"
	uuidLength  = 36
)

// survey is what there is on disk, beside what the database holds.
type survey struct {
	units    map[string]*unit
	sessions map[string]*files.Session
	skips    []api.ImportSkip
	// stamps has every imported conversation; the stamp is empty while one is only partly read.
	stamps  map[string]string
	deleted map[string]string
	// adopted gives, for each session of a tab, when the tab was opened and began to count its usage.
	adopted map[string]int64
	// dirs are the project folders that Reins knows of.
	dirs []string
}

func queryMap[T any](ctx context.Context, db *store.DB, query string) (map[string]T, error) {
	values := map[string]T{}
	return values, store.Each(ctx, db, func(rows *sql.Rows) (bool, error) {
		var key string
		var value T
		err := rows.Scan(&key, &value)
		values[key] = value
		return true, err
	}, query)
}

func (a *Archive) survey(ctx context.Context, env proc.Env, source string) (s *survey, err error) {
	s = &survey{units: map[string]*unit{}, sessions: map[string]*files.Session{}, skips: []api.ImportSkip{}}
	if s.stamps, err = queryMap[string](ctx, a.DB, `SELECT id, coalesce(stamp, '') FROM conversations
		LEFT JOIN import_stamps ON conversation = id WHERE source != 'tab'`); err != nil {
		return nil, err
	}
	if s.deleted, err = queryMap[string](ctx, a.DB, "SELECT id, id FROM deleted_conversations"); err != nil {
		return nil, err
	}
	if s.adopted, err = queryMap[int64](ctx, a.DB, `SELECT t.session_id, min(created_at)
		FROM tab_sessions t JOIN conversations ON id = conversation GROUP BY 1`); err != nil {
		return nil, err
	}
	if s.dirs, err = a.Dirs(ctx); err != nil {
		return nil, err
	}
	if source != api.SourceCLI {
		s.findChains(ideRoots(env))
	}
	if source != api.SourceIDE {
		s.findSessions(homes(env))
	}
	return s, nil
}

func (s *survey) skip(path, reason string) {
	s.skips = append(s.skips, api.ImportSkip{Path: path, Reason: reason})
}

func (s *survey) findChains(roots []string) {
	for i, root := range roots {
		stores := ide.Stores(root)
		if len(stores) == 0 && i > 0 {
			s.skip(root, "REINS_JUNIE_IDE_ROOTS names it, but it has no .matterhorn folder")
		}
		for _, store := range stores {
			for _, chain := range ide.Chains(store) {
				newer := &unit{id: chainPrefix + chain.ID, chain: &chain}
				if older := s.units[newer.id]; older != nil {
					if older.chain.UpdatedAt >= chain.UpdatedAt {
						newer, older = older, newer
					}
					s.skip(older.path(), "a later copy of this chain is in "+newer.chain.Store)
				}
				s.units[newer.id] = newer
			}
		}
	}
}

func (s *survey) findSessions(homes []string) {
	for i, home := range homes {
		sessions, unprompted, err := files.Sessions(home)
		if err != nil {
			s.skip(home, err.Error())
		} else if len(sessions)+len(unprompted) == 0 && i > 0 {
			s.skip(home, "REINS_JUNIE_ROOTS names it, but it has no sessions; name the folder that holds sessions/")
		}
		for _, id := range unprompted {
			s.skip(filepath.Join(home, "sessions", id), "it has no events.jsonl: Junie was started but never prompted")
		}
		for _, session := range sessions {
			longer := &session
			if shorter := s.sessions[session.ID]; shorter != nil {
				if shorter.Log.Size() >= longer.Log.Size() {
					longer, shorter = shorter, longer
				}
				s.skip(files.LogPath(shorter.Home, shorter.ID), "the same session, at least as long, is in "+longer.Home)
			}
			s.sessions[session.ID] = longer
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.sessions)) {
		s.place(s.sessions[id])
	}
	slices.Sort(s.dirs)
	s.dirs = slices.Compact(s.dirs)
}

// place gives a session its unit. It joins a chain only if its id carries the chain's UUID: a title
// or a time that fits is no proof of a migration.
func (s *survey) place(session *files.Session) {
	s.dirs = append(s.dirs, session.Dir)
	openedAt, inTab := s.adopted[session.ID]
	if sequel := sequelPrefix + session.ID; inTab {
		s.units[sequel] = &unit{id: sequel, session: session}
	}
	if inTab && (session.CreatedAt >= openedAt || session.CreatedAt == 0) {
		s.skip(files.LogPath(session.Home, session.ID), "it is a Reins tab, whose own turns are counted already")
		return
	}
	id := chainOf(session.ID)
	_, archived := s.stamps[id]
	if chain := s.units[id]; chain == nil && !archived || chain != nil && chain.session != nil || s.deleted[session.ID] != "" {
		id = session.ID
	}
	u := cmp.Or(s.units[id], &unit{id: id})
	u.session, s.units[id] = session, u
}

// plan returns the units that have something new, oldest first, and how many have not.
func (s *survey) plan(since int64, reread bool) (work []*unit, unchanged int) {
	for _, id := range slices.Sorted(maps.Keys(s.units)) {
		switch u := s.units[id]; {
		case isSequel(id) && (s.deleted[id] != "" || u.changedAt() < since): // its session has been reported
		case s.deleted[id] != "":
			s.skip(u.path(), "it was deleted from the archive")
		case u.changedAt() < since:
			s.skip(u.path(), "it has not changed in the time asked for")
		default:
			continue
		}
		delete(s.units, id)
	}
	for id, stamp := range s.stamps {
		if interrupted := stamp == ""; (reread || interrupted) && s.units[id] == nil {
			s.units[id] = &unit{id: id}
		}
	}
	for _, u := range s.units {
		if u.session != nil && u.session.ForkedFrom != u.id && s.isCounted(u.session.ForkedFrom) {
			u.parent = u.session.ForkedFrom
		}
		if reread || s.stamps[u.id] != u.stamp() {
			work = append(work, u)
		} else if !isSequel(u.id) {
			unchanged++
		}
	}
	slices.SortFunc(work, func(a, b *unit) int {
		return cmp.Or(cmp.Compare(a.changedAt(), b.changedAt()), strings.Compare(a.id, b.id))
	})
	return work, unchanged
}

// isCounted reports whether a session's messages and usage are in the database, or will be after this import.
func (s *survey) isCounted(session string) bool {
	_, inTab := s.adopted[session]
	return inTab || slices.ContainsFunc([]string{session, chainOf(session)}, func(id string) bool {
		_, archived := s.stamps[id]
		return archived || s.units[id] != nil
	})
}

// chainOf returns the id of the conversation that a session is part of, if it was migrated from the IDE.
func chainOf(session string) string { return chainPrefix + session[max(0, len(session)-uuidLength):] }
