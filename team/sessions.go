package team

import (
	"crypto/rand"
	"slices"
	"sync"

	"reins/internal/api"
)

// maxSessions is far more than run at once. The one that was heard from longest ago gives way.
const maxSessions = 1000

// sessions tells which calls from outside the tabs come from one agent. That takes some care: Junie
// may name its session to some hooks and not to others, and never does to an MCP server. An agent
// that counted as two members would block itself.
type sessions struct {
	// since is when Reins started.
	since int64

	mu     sync.Mutex
	recent []*session // the latest first
}

type session struct {
	api.TeamSession
	key string
	// hooked is set once a hook has spoken for it, and namesTools once one did so by id at a tool call.
	hooked, namesTools bool
	// nameless is set for the one session of a folder that hooks with no id speak for.
	nameless bool
}

// find returns the session behind a call. The event is empty unless it is a hook's, or an MCP server is leaving.
func (s *sessions) find(from api.TeamSession, event string) session {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := &session{TeamSession: from, key: rand.Text()}
	for _, matches := range s.rulesFor(from) {
		if i := slices.IndexFunc(s.recent, matches); i >= 0 {
			found = s.recent[i]
			s.recent = slices.Delete(s.recent, i, i+1)
			break
		}
	}
	if from.Server == 0 {
		found.hooked, found.Agent, found.Parents = true, from.Agent, from.Parents
		if from.ID == "" {
			found.nameless = true
		} else {
			found.ID, found.namesTools = from.ID, found.namesTools || event == api.HookTool
		}
	}
	if !found.endsWith(from, event) {
		s.recent = slices.Insert(s.recent[:min(len(s.recent), maxSessions-1)], 0, found)
	}
	return *found
}

// endsWith reports whether a call ends the session. One that has hooks outlives its MCP server.
func (s *session) endsWith(from api.TeamSession, event string) bool {
	return event == api.HookEnd && (from.Server == 0 || !s.hooked)
}

// rulesFor returns the ways to recognise a caller's session, the surest first.
func (s *sessions) rulesFor(from api.TeamSession) []func(*session) bool {
	related := func(known *session) bool {
		return known.Dir == from.Dir && slices.ContainsFunc(known.Parents, func(pid int) bool { return slices.Contains(from.Parents, pid) })
	}
	switch {
	case from.Server != 0:
		return []func(*session) bool{
			func(known *session) bool {
				return !known.hooked && known.Server == from.Server && known.Started == from.Started
			},
			func(known *session) bool { return known.hooked && related(known) },
		}
	case from.ID != "":
		return []func(*session) bool{
			func(known *session) bool { return known.ID == from.ID },
			// A hook speaks before the MCP server does, unless that was before Reins started.
			func(known *session) bool { return !known.hooked && known.Started < s.since && related(known) },
		}
	default:
		return []func(*session) bool{
			func(known *session) bool { return known.nameless && known.Dir == from.Dir },
			func(known *session) bool { return !known.namesTools && related(known) },
			func(known *session) bool { return !known.namesTools && known.hooked && known.Dir == from.Dir },
		}
	}
}
