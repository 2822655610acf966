package transcript

import "context"

// Removed reports whether an item has been taken back.
func (s Status) Removed() bool { return s == removed }

// RemoveFrom takes back every item from a position on, except open ones, and returns the revision that did it.
func (l *Live) RemoveFrom(seq int64) (rev int64, err error) {
	return l.revise(`status = 'removed',
		preview = json_set(preview, '$.status', 'removed', '$.was', status), whole = json_set(whole, '$.status', 'removed')
		WHERE conversation = ?2 AND seq >= ?3 AND status NOT IN ('pending', 'running', 'removed')`, seq)
}

// BringBack restores the items that RemoveFrom took at a revision.
func (l *Live) BringBack(rev int64) error {
	_, err := l.revise(`status = preview ->> 'was',
		preview = json_remove(json_set(preview, '$.status', preview ->> 'was'), '$.was'), whole = json_set(whole, '$.status', preview ->> 'was')
		WHERE conversation = ?2 AND rev > 0 AND rev = ?3 AND status = 'removed' AND preview ->> 'was' IS NOT NULL`, rev)
	return err
}

// revise changes stored items as one revision. The statement's ?2 is the conversation.
func (l *Live) revise(setWhere string, arg int64) (rev int64, err error) {
	if err := l.Flush(); err != nil {
		return 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.db.Exec(context.Background(), "UPDATE items SET rev = ?1, "+setWhere, l.rev+1, l.head.ID, arg); err != nil {
		return 0, err
	}
	l.rev++
	l.released = l.rev
	l.changed.Notify()
	return l.rev, nil
}

// LastSent returns the position of the user's latest message that is not queued, or 0.
func (l *Live) LastSent() (seq int64, err error) {
	if err := l.Flush(); err != nil {
		return 0, err
	}
	err = l.db.Read.QueryRowContext(context.Background(), `SELECT coalesce((SELECT seq FROM items
		WHERE conversation = ? AND kind = 'user' AND status NOT IN ('pending', 'removed') ORDER BY seq DESC LIMIT 1), 0)`, l.id()).Scan(&seq)
	return seq, err
}
