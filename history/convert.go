package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"reins/agents/junie/files"
	"reins/internal/api"
	"reins/internal/transcript"
)

// maxTitleBytes keeps a prompt that stands in for a title to about a line.
const maxTitleBytes = 100

// conversion turns one unit into changes.
type conversion struct {
	*importer
	*unit
	head transcript.Conversation
	// before is the position that the last import left; now is the one being reached.
	before, now position
	// log is the session's own file, or nil where the raw copy stands in for it.
	log    *os.File
	reader files.Reader
	// next is the change being put together. The one before it waits, to learn which of its items next replaces.
	next, waiting *change
	prompts       []string
	grew          bool
}

// one imports a unit, and reports whether that gave the conversation anything.
func (i *importer) one(ctx context.Context, u *unit) (grew bool, err error) {
	c := &conversion{importer: i, unit: u, head: transcript.Conversation{ID: u.id, Source: api.SourceCLI, Agent: junie}, next: &change{}}
	_, known := i.stamps[u.id]
	if known {
		if c.head, c.before, err = i.find(ctx, u.id); err != nil {
			return false, err
		}
	}
	if u.session != nil {
		if c.log, err = os.Open(u.path()); err != nil {
			return false, err
		}
		defer func() { _ = c.log.Close() }()
	}
	restart, err := c.mustRestart()
	if err != nil {
		return false, err
	}
	if c.now, restart = c.before, restart || !known; restart {
		c.now = position{Home: c.before.Home, Parent: cmp.Or(u.parent, c.before.Parent)}
		c.next.clear = known
	}
	if err := c.readChain(ctx, restart); err != nil {
		return false, err
	}
	if err := c.readLog(ctx, restart); err != nil {
		return false, err
	}
	if err := c.readCalls(ctx); err != nil {
		c.skip(c.path(), err.Error())
	}
	c.now.Partial, c.next.stamp = false, u.stamp()
	return c.grew, c.send(ctx)
}

// mustRestart reports whether the conversation has to be made again rather than added to.
func (c *conversion) mustRestart() (bool, error) {
	restart := c.reread || c.before.Partial || c.parent != "" && c.parent != c.before.Parent ||
		c.chain != nil && c.chain.Stamp != c.before.ChainStamp
	if c.log == nil {
		return restart, nil
	}
	head, tail := marks(c.log, c.before.Offset)
	if size := c.session.Log.Size(); size < c.before.Offset && (size < markBytes || head == c.before.Head) {
		if !restart {
			return false, errors.New("the log is shorter than when it was imported; the archive keeps the longer one")
		}
		c.log, c.session = nil, nil
		return true, nil
	}
	return restart || head != c.before.Head || tail != c.before.Tail, nil
}

func (c *conversion) add(items []transcript.Item, spending []transcript.Spending) {
	c.next.Items, c.next.Spending = append(c.next.Items, items...), append(c.next.Spending, spending...)
	c.grew = c.grew || len(items)+len(spending) > 0
	if first := slices.IndexFunc(items, func(item transcript.Item) bool { return item.Kind == transcript.User }); first >= 0 && c.head.Title == "" {
		c.head.Title = transcript.Head(strings.Join(strings.Fields(items[first].Text), " "), maxTitleBytes)
	}
}

// send ends the pending change, with the conversation as it now stands, and passes it on towards the writer.
func (c *conversion) send(ctx context.Context) (err error) {
	indexed := files.Session{}
	if c.session != nil {
		indexed = *c.session
	}
	if c.now.Renamed || c.head.Source == api.SourceIDE {
		indexed.Title = cmp.Or(c.now.Title, indexed.Title)
	}
	if c.session == nil && c.chain == nil { // the index that named it is not in the raw copy
		indexed.Title = c.head.Title
	}
	c.head.Title, c.head.Dir = cmp.Or(c.mask(indexed.Title), c.now.Title, c.head.Title), cmp.Or(c.head.Dir, c.now.Dir)
	c.head.CreatedAt = cmp.Or(c.now.StartedAt, indexed.CreatedAt, c.head.CreatedAt, c.changedAt())
	c.head.UpdatedAt = cmp.Or(c.now.UpdatedAt, c.changedAt(), c.head.UpdatedAt)
	if c.head.State, err = json.Marshal(c.now); err != nil {
		return err
	}
	c.next.Conversation = c.head
	if c.waiting != nil {
		c.waiting.dropOutputsReplacedBy(c.next)
		if err := hand(ctx, c.changes, c.waiting); err != nil {
			return err
		}
	}
	c.waiting, c.next = c.next, &change{}
	if c.waiting.stamp == "" {
		return nil
	}
	return hand(ctx, c.changes, c.waiting)
}
