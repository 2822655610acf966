package history

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"reins/agents/junie/files"
)

// openLog reads the unit's log from its start.
func (c *conversion) openLog(ctx context.Context) io.Reader {
	if c.log == nil {
		return c.raw.open(ctx, c.id, rawLog)
	}
	return io.NewSectionReader(c.log, 0, c.session.Log.Size())
}

// copiedPart returns the length of the part of the log that belongs to another conversation or to the chain.
func (c *conversion) copiedPart(ctx context.Context) (int64, error) {
	switch {
	case c.now.Offset > c.now.Copied:
		return c.now.Copied, nil
	case len(c.prompts) > 0:
		return files.MigrationPoint(ctx, c.prompts, c.openLog(ctx))
	case c.now.Parent == "":
		return 0, nil
	}
	if parent := c.sessions[c.now.Parent]; parent != nil {
		if file, err := os.Open(files.LogPath(parent.Home, parent.ID)); err == nil {
			defer func() { _ = file.Close() }()
			return files.ForkPoint(ctx, file, c.openLog(ctx))
		}
	}
	// The parent is archived under one of these ids.
	parent := io.MultiReader(c.raw.open(ctx, c.now.Parent, rawLog), c.raw.open(ctx, chainOf(c.now.Parent), rawLog))
	return files.ForkPoint(ctx, parent, c.openLog(ctx))
}

func (c *conversion) readLog(ctx context.Context, restart bool) error {
	if c.log == nil && (c.before.Home == "" || !restart) {
		return nil
	}
	copied, err := c.copiedPart(ctx)
	if err != nil {
		return err
	}
	c.reader = files.Reader{State: c.now.State, Mask: c.mask, KeepRaw: true, Copied: copied}
	reader := &c.reader
	log := c.openLog(ctx)
	if c.log != nil {
		c.takeSession()
		c.next.clearLog = restart // not before now: a long chain's parts may be all that gets stored
		reader.Folder = c.session.Folder()
		log = io.NewSectionReader(c.log, reader.Offset, c.session.Log.Size()-reader.Offset)
	}
	if !isSequel(c.id) {
		reader.SpendUntil = c.adopted[c.head.SessionID]
	} else if c.log != nil { // the raw copy holds nothing else
		if reader.Only, err = c.outsideTabs(ctx); err != nil {
			return err
		}
	}
	c.reach(nil)
	err = reader.Read(ctx, log, func(chunk files.Chunk) error {
		c.now.State, c.now.Copied = reader.State, copied
		c.add(chunk.Items, chunk.Spending)
		c.next.files = append(c.next.files, chunk.Files...)
		c.reach(chunk.Raw)
		c.advance(reader.Offset)
		if c.log != nil && reader.Offset == c.session.Log.Size() {
			return nil // the last chunk goes with the stamp
		}
		return c.send(ctx)
	})
	if bad := c.now.BadLines - c.before.BadLines; bad > 0 {
		c.skip(c.path(), fmt.Sprintf("%d of its lines are not JSON records; the rest was imported", bad))
	}
	if err == nil && c.log != nil && c.now.Offset < c.session.Log.Size() {
		c.skip(c.path(), "its last line is cut short, and will be imported once Junie has finished it")
	}
	return err
}

func (c *conversion) takeSession() {
	if _, alone := c.stamps[c.session.ID]; alone && strings.HasPrefix(c.id, chainPrefix) {
		c.next.absorbs = c.session.ID
	}
	c.now.Home, c.head.SessionID, c.head.Dir = c.session.Home, c.session.ID, cmp.Or(c.session.Dir, c.head.Dir)
}

// stay records that the items are being made again, while the raw log still ends where it did.
func (c *conversion) stay() {
	c.now.Offset, c.now.Copied, c.now.BadLines = c.before.Offset, c.before.Copied, c.before.BadLines
	c.now.Head, c.now.Tail, c.now.Partial = c.before.Head, c.before.Tail, true
}

// reach records that the log has been read up to the present offset.
func (c *conversion) reach(raw []string) {
	if c.log == nil { // offsets in the raw copy mean nothing in the file, should that come back
		c.stay()
		return
	}
	c.now.Head, c.now.Tail = marks(c.log, c.now.Offset)
	if len(raw) > 0 {
		c.next.keepRaw(rawLog, raw...)
	}
}
