package history

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"reins/agents/junie/files"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/store"
	"reins/internal/transcript"
	"reins/internal/workspace"
)

// Detail returns all that is known of a conversation besides its items.
func (a *Archive) Detail(ctx context.Context, id string) (api.ArchivedDetail, error) {
	head, at, err := a.find(ctx, id)
	if err != nil {
		return api.ArchivedDetail{}, err
	}
	if isSequel(id) {
		at.Parent = head.SessionID
	}
	parent, err := store.Column[string](ctx, a.DB, "SELECT conversation FROM tab_sessions WHERE session_id = ?1 UNION ALL SELECT id FROM conversations WHERE id IN (?1, ?2)",
		at.Parent, chainOf(at.Parent))
	if err != nil {
		return api.ArchivedDetail{}, err
	}
	detail := api.ArchivedDetail{Facts: at.Facts, ForkedFrom: cmp.Or(parent...)}
	_, missing := existingFolder(head.Dir)
	if detail.DirExists = missing == nil; at.Home != "" {
		detail.Resume = resumeCommand(runtime.GOOS, at.Home, head.SessionID)
	}
	err = store.Each(ctx, a.DB, func(rows *sql.Rows) (more bool, err error) {
		detail.Archived, err = scanSummary(rows)
		return false, err
	}, "SELECT "+summary+" FROM conversations c WHERE id = ?", id)
	return detail, err
}

// existingFolder refuses the bare project name that is all an IDE chain may have.
func existingFolder(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		return "", errors.New("the conversation does not say where its folder is")
	}
	return workspace.Folder(dir)
}

// resumeCommand is for PowerShell on Windows, and for a POSIX shell elsewhere.
func resumeCommand(system, home, session string) string {
	if system == "windows" {
		quote := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace
		return "$env:JUNIE_HOME = '" + quote(home) + "'; junie --resume '--session-id=" + quote(session) + "'"
	}
	quote := func(text string) string {
		quoted, _ := syntax.Quote(text, syntax.LangBash) // fails only on NUL, which no path holds
		return quoted
	}
	return "JUNIE_HOME=" + quote(home) + " junie --resume --session-id=" + quote(session)
}

// Tabs is what continuing a conversation needs of the tab manager.
type Tabs interface {
	Get(id string) (api.Tab, error)
	Reopen(id string) error
	Adopt(ctx context.Context, request api.Adoption) (api.Tab, error)
	Continue(ctx context.Context, request api.NewTab, conversation string) (api.Tab, error)
}

// Continue returns a tab that carries on from a conversation. That is Junie's own session where it
// can still be resumed; otherwise a new session is handed the transcript.
func (a *Archive) Continue(ctx context.Context, tabs Tabs, id string, request api.Continuation) (api.Tab, error) {
	head, at, err := a.find(ctx, id)
	if err != nil {
		return api.Tab{}, err
	}
	if head.Source == transcript.SourceTab {
		if err := tabs.Reopen(id); err != nil {
			return api.Tab{}, err
		}
		return tabs.Get(id)
	}
	dir, err := existingFolder(cmp.Or(request.Dir, head.Dir))
	if err != nil {
		return api.Tab{}, fault.Conflict("%w; choose a folder to continue in (--dir)", err)
	}
	session, err := files.FindSession(files.Home(a.Env()), head.SessionID)
	if err == nil && at.Home != "" && session.Dir == cmp.Or(request.Dir, head.Dir) {
		return tabs.Adopt(ctx, api.Adoption{Agent: head.Agent, SessionID: head.SessionID, Trust: request.Trust})
	}
	return tabs.Continue(ctx, api.NewTab{Dir: dir, TabChange: api.TabChange{Agent: &head.Agent, Title: &head.Title, Trust: request.Trust}}, id)
}
