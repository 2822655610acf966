package transcript

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"reins/internal/store"
)

// backlog is the most that a client is sent to catch up. Past it the last page is
// quicker, and the client pages back for the rest.
var backlog = pageLimit{items: 200, bytes: 48 << 10}

// Follower is one client's place in a live conversation. It holds no queue: a client
// that is slow gets what has changed by the time it asks.
type Follower struct {
	live  *Live
	rev   int64
	whole bool
	sent  map[string]sentText // for open items, to which text can be appended
}

type sentText struct {
	putRev int64
	length int
}

// Follow starts after the revision that a client holds, or with the last page if that is 0.
// With whole set, items are not clipped and no backlog is too long.
func (l *Live) Follow(rev int64, whole bool) *Follower {
	return &Follower{live: l, rev: rev, whole: whole, sent: map[string]sentText{}}
}

// Changed returns a channel that closes at the next change. Call it before Next.
func (f *Follower) Changed() <-chan struct{} { return f.live.changed.Next() }

// Next returns what has changed since the last call, or nil.
func (f *Follower) Next(ctx context.Context) (*Changes, error) {
	view := f.live.view(f.rev)
	switch {
	case f.rev == view.rev:
		return nil, nil
	case f.rev == 0 || f.rev > view.rev:
		return f.reset(ctx)
	}
	var stored []Item
	if f.rev < view.released {
		var complete bool
		var err error
		if stored, complete, err = f.storedChanges(ctx, view); err != nil {
			return nil, err
		} else if !complete {
			return f.reset(ctx)
		}
	}
	return f.advance(&Changes{}, stored, view), nil
}

func (f *Follower) reset(ctx context.Context) (*Changes, error) {
	// Saving first keeps the held items few. If it fails they are sent all the same.
	_ = f.live.Flush()
	view := f.live.view(0)
	page, err := PageBefore(ctx, f.live.db, view.conversation, 0)
	if err != nil {
		return nil, err
	}
	clear(f.sent)
	return f.advance(&Changes{Reset: true, Before: page.Before}, page.Items, view), nil
}

func (f *Follower) storedChanges(ctx context.Context, view view) (items []Item, complete bool, err error) {
	size, complete := 0, true
	err = store.Each(ctx, f.live.db, func(rows *sql.Rows) (bool, error) {
		item, bytes, err := scanItem(rows)
		items, size = append(items, item), size+bytes
		// One large item is no backlog: the last page would hold it too.
		complete = f.whole || len(items) == 1 || len(items) <= backlog.items && size <= backlog.bytes
		return complete, err
	}, `SELECT iif(?, coalesce(whole, preview), preview) FROM items INDEXED BY items_by_change
		WHERE conversation = ? AND rev > 0 AND rev > ? AND rev <= ?`, f.whole, view.conversation, f.rev, view.rev)
	return items, complete, err
}

// advance fills changes with the stored items and, over them, the held ones.
func (f *Follower) advance(changes *Changes, stored []Item, view view) *Changes {
	for _, item := range stored {
		if _, held := view.items[item.ID]; !held {
			delete(f.sent, item.ID)
			f.put(changes, item)
		}
	}
	for id, held := range view.items {
		if sent, ok := f.sent[id]; ok && sent.putRev == held.putRev {
			changes.Appends = append(changes.Appends, Append{ID: id, Text: held.item.Text[sent.length:]})
		} else {
			f.put(changes, held.item)
		}
		if delete(f.sent, id); held.item.Status.Open() {
			f.sent[id] = sentText{held.putRev, len(held.item.Text)}
		}
	}
	slices.SortFunc(changes.Items, func(a, b Item) int { return cmp.Compare(a.Seq, b.Seq) })
	f.rev, changes.Rev = view.rev, view.rev
	return changes
}

func (f *Follower) put(changes *Changes, item Item) {
	switch {
	case item.Status == removed:
		changes.Removed = append(changes.Removed, item.ID)
	case f.whole:
		changes.Items = append(changes.Items, item)
	default:
		changes.Items = append(changes.Items, item.Preview())
	}
}

// view is the held items that changed after some revision, at one moment.
type view struct {
	conversation  string
	rev, released int64
	items         map[string]viewedItem
}

type viewedItem struct {
	item   Item
	putRev int64
}

func (l *Live) view(after int64) view {
	l.mu.Lock()
	defer l.mu.Unlock()
	v := view{conversation: l.head.ID, rev: l.rev, released: l.released, items: map[string]viewedItem{}}
	for id, held := range l.held {
		if held.rev > after {
			v.items[id] = viewedItem{held.item, held.putRev}
		}
	}
	return v
}
