package history

import (
	"fmt"
	"os"

	"reins/agents/junie/files"
	"reins/agents/junie/files/ide"
)

// unit is what becomes one conversation: a session, a chain, or a chain with the session that it
// was migrated to. A part whose files are gone is nil, and comes from the raw copy if it is needed.
type unit struct {
	id      string
	session *files.Session
	chain   *ide.Chain
	// parent is the session that this one is a fork of, if that is counted already.
	parent string
}

func (u *unit) path() string {
	switch {
	case u.session != nil:
		return files.LogPath(u.session.Home, u.session.ID)
	case u.chain != nil:
		return u.chain.TaskFolder() + ".json"
	}
	return u.id
}

func (u *unit) changedAt() (at int64) {
	if u.chain != nil {
		at = u.chain.UpdatedAt
	}
	if u.session != nil {
		at = max(at, u.session.UpdatedAt, u.session.Log.ModTime().UnixMilli())
	}
	return at
}

// size is the unit's weight in the progress bar.
func (u *unit) size() int64 {
	const typicalChain = 1 << 20
	if u.session == nil {
		return typicalChain
	}
	return u.session.Log.Size()
}

// stamp changes whenever there may be something to import. It takes no file's content to work out.
func (u *unit) stamp() string {
	parts := []any{"parent", u.parent}
	if s := u.session; s != nil {
		parts = append(parts, s.Home, s.Title, s.Dir, s.Log.Size(), s.Log.ModTime().UnixNano())
		if state, err := os.Stat(s.StatePath()); err == nil {
			parts = append(parts, state.Size(), state.ModTime().UnixNano())
		}
	}
	if u.chain != nil {
		parts = append(parts, u.chain.Stamp)
	}
	return fmt.Sprint(parts)
}
