package transcript

import (
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"reins/internal/notify"
	"reins/internal/store"
)

const (
	// saveDelay batches streamed output, and leaves time to have it on disk within 250 ms.
	saveDelay = 150 * time.Millisecond
	// retryDelay spaces out attempts while the disk is full.
	retryDelay = 5 * time.Second
	// maxUnsavedBytes makes a flooding agent wait for the disk, so that memory levels off.
	maxUnsavedBytes = 2 << 20
	// maxOwedBytes is how much is held while the disk takes nothing, before the writer must wait.
	maxOwedBytes = 16 << 20
	// itemOverhead is about what an item takes in memory beside its texts.
	itemOverhead = 512
)

// Live is a conversation that is being written. Every change takes the next revision.
// Items stay in memory while they are open or unsaved; the rest are read from the database.
//
// Only one goroutine at a time may change it. Any number may follow it.
type Live struct {
	db      *store.DB
	changed notify.Signal
	saving  sync.Mutex // one save at a time, so that an older state never overwrites a newer

	mu        sync.Mutex // guards the rest
	head      Conversation
	headSaved bool
	rev, seq  int64
	held      map[string]*heldItem
	released  int64 // the latest revision that is only in the database
	spending  []Spending
	// unsaved counts the bytes since the latest attempt to save, and owed those before it that are not yet on disk.
	unsaved, owed int
	failing       bool
	timer         *time.Timer
}

type heldItem struct {
	item Item
	text strings.Builder // backs item.Text once appends begin
	// rev is the latest change, putRev the latest that was not an append.
	rev, putRev, savedRev int64
}

// OpenLive starts or continues a conversation, and returns the items that were left open.
func OpenLive(ctx context.Context, db *store.DB, head Conversation) (*Live, []Item, error) {
	l := &Live{db: db, head: head, headSaved: true, held: map[string]*heldItem{}}
	// Revisions start at 1, since a client sends 0 to say that it holds nothing.
	if err := db.Read.QueryRowContext(ctx, `SELECT
		(SELECT coalesce(max(rev), 1) FROM items WHERE conversation = ?1 AND rev > 0),
		(SELECT coalesce(max(seq), 0) FROM items WHERE conversation = ?1)`, head.ID).Scan(&l.rev, &l.seq); err != nil {
		return nil, nil, err
	}
	l.released = l.rev
	open, err := queryItems(ctx, db, `SELECT coalesce(whole, preview) FROM items INDEXED BY items_open
		WHERE conversation = ? AND status IN ('pending', 'running') ORDER BY seq`, head.ID)
	for _, item := range open {
		l.held[item.ID] = &heldItem{item: item, rev: l.rev, putRev: l.rev, savedRev: l.rev}
	}
	return l, open, err
}

// Get returns an item in full. It also finds a removed one, which is not open.
func (l *Live) Get(id string) (Item, bool, error) {
	l.mu.Lock()
	held, ok := l.held[id]
	if ok {
		defer l.mu.Unlock()
		return held.item, true, nil
	}
	l.mu.Unlock()
	return lookUp(context.Background(), l.db, l.id(), id)
}

func (l *Live) id() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.head.ID
}

// Put adds or replaces an item, and returns it as stored. One with no Seq goes to the end.
func (l *Live) Put(item Item) Item {
	l.mu.Lock()
	held, added := l.place(item), item.size()
	// A running command is put again for each line that it prints, and takes the place of what is held of it.
	if replaced, ok := l.held[item.ID]; ok {
		added = max(0, added-replaced.item.size())
	}
	l.publish(held, added)
	return held.item
}

// PutDurably is Put for an item that must be on disk before anyone sees it.
func (l *Live) PutDurably(item Item) (Item, error) {
	l.mu.Lock()
	held := l.place(item)
	l.mu.Unlock()
	if err := l.save(held); err != nil {
		return item, err
	}
	held.savedRev = held.rev
	l.mu.Lock()
	l.publish(held, 0)
	return held.item, nil
}

// Append adds to the text of an open item.
func (l *Live) Append(id, text string) {
	l.mu.Lock()
	held := l.held[id]
	if held.text.Len() == 0 {
		held.text.WriteString(held.item.Text)
	}
	held.text.WriteString(text)
	held.item.Text, held.rev = held.text.String(), l.rev+1
	l.publish(held, len(text))
}

// Remove takes an item back. Its id stays taken.
func (l *Live) Remove(item Item) error {
	_, err := l.PutDurably(Item{ID: item.ID, Seq: item.Seq, Kind: item.Kind, Status: removed})
	return err
}

// SetHead replaces the conversation's own fields.
func (l *Live) SetHead(head Conversation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.head, l.headSaved = head, false
	l.saveAfter(saveDelay)
}

// Spend records usage.
func (l *Live) Spend(spending Spending) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spending = append(l.spending, spending)
	l.saveAfter(saveDelay)
}

// Flush saves every change so far.
func (l *Live) Flush() error { return l.save(nil) }

// Backlogged reports whether so much has failed to be saved that the writer should wait.
func (l *Live) Backlogged() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failing && l.owed > maxOwedBytes
}

func (l *Live) place(item Item) *heldItem {
	if item.Seq == 0 {
		l.seq++
		item.Seq, item.At = l.seq, store.Millis()
	}
	return &heldItem{item: item, rev: l.rev + 1, putRev: l.rev + 1}
}

// publish is called with mu held, and releases it.
func (l *Live) publish(held *heldItem, size int) {
	l.held[held.item.ID], l.rev = held, held.rev
	l.unsaved += size
	flooded := l.unsaved > maxUnsavedBytes
	l.saveAfter(saveDelay)
	l.mu.Unlock()
	l.changed.Notify()
	if flooded {
		l.saveOrRetry()
	}
}

func (l *Live) saveAfter(delay time.Duration) {
	if l.timer == nil {
		l.timer = time.AfterFunc(delay, l.saveOrRetry)
	}
}

func (l *Live) saveOrRetry() {
	if err := l.Flush(); err != nil {
		slog.Error("cannot save a transcript; it stays in memory", "conversation", l.id(), "cause", err)
	}
}

// save writes what is unsaved. With an extra item, it also waits for the disk.
func (l *Live) save(extra *heldItem) error {
	l.saving.Lock()
	defer l.saving.Unlock()
	batch, needed := l.takeUnsaved()
	write := l.db.Write
	if extra != nil {
		batch.Items, batch.revs = append(batch.Items, extra.item), append(batch.revs, extra.rev)
		write, needed = l.db.WriteDurably, true
	}
	var err error
	if ctx := context.Background(); needed {
		err = write(ctx, func(tx *sql.Tx) error { return batch.Save(ctx, tx) })
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failing = err != nil; l.failing {
		l.headSaved = false
		l.saveAfter(retryDelay)
		return err
	}
	l.release(batch)
	return nil
}

func (l *Live) takeUnsaved() (batch Batch, needed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.timer.Stop()
	}
	batch = Batch{Conversation: l.head, Spending: slices.Clone(l.spending)}
	for _, held := range l.held {
		if held.rev > held.savedRev {
			batch.Items, batch.revs = append(batch.Items, held.item), append(batch.revs, held.rev)
		}
	}
	needed = !l.headSaved || len(batch.Items)+len(batch.Spending) > 0
	l.timer, l.unsaved, l.owed, l.headSaved = nil, 0, l.owed+l.unsaved, true
	return batch, needed
}

// release notes what a batch saved, and lets go of the items that are finished.
func (l *Live) release(saved Batch) {
	l.spending, l.owed = l.spending[len(saved.Spending):], 0
	for i, item := range saved.Items {
		if held, ok := l.held[item.ID]; ok && held.rev == saved.revs[i] {
			held.savedRev = held.rev
		}
	}
	for id, held := range l.held {
		if held.savedRev == held.rev && !held.item.Status.Open() {
			l.released = max(l.released, held.rev)
			delete(l.held, id)
		}
	}
}

func (item Item) size() int {
	size := itemOverhead + len(item.Text) + len(item.Input) + len(item.Output)
	for _, diff := range item.Diffs {
		size += (diff.Added + diff.Removed) * itemOverhead
	}
	return size
}
