package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"reins/agents/junie/files"
	"reins/agents/junie/files/ide"
	"reins/internal/api"
)

// chainBytes is how much of a chain goes into one change, give or take a task.
const chainBytes = 1 << 20

// readChain reads the IDE's turns, which a restart adds again and which otherwise only say where the log's own begin.
func (c *conversion) readChain(ctx context.Context, restart bool) error {
	if !strings.HasPrefix(c.id, chainPrefix) || !restart && c.now.Offset > c.now.Copied {
		return nil
	}
	frames, err := c.chainFrames(ctx, restart)
	if err != nil {
		return err
	}
	var chain ide.Conversation
	pending := 0
	for at, frame := range frames {
		if restart && pending >= chainBytes {
			if err := c.sendPartOfChain(ctx); err != nil {
				return err
			}
			pending = 0
		}
		record, err := c.raw.decoder.DecodeAll(frame, nil)
		if err != nil {
			return err
		}
		items, spending := chain.Fold(string(record), at == len(frames)-1)
		if pending += len(record); restart {
			c.head.Source, c.head.SessionID = api.SourceIDE, cmp.Or(c.head.SessionID, strings.TrimPrefix(c.id, chainPrefix))
			c.now.State = files.State{Seq: chain.Seq, Title: chain.Title, StartedAt: chain.CreatedAt, UpdatedAt: chain.UpdatedAt, Facts: chain.Facts}
			c.add(items, spending)
		}
	}
	c.prompts = chain.Prompts
	return nil
}

// chainFrames returns the chain's raw copy, a record to a frame. A restart makes it again if the files are
// there, and all of it goes into the first change: the archive never holds half of one.
func (c *conversion) chainFrames(ctx context.Context, restart bool) (frames [][]byte, err error) {
	if !restart || c.chain == nil {
		c.now.ChainStamp = c.before.ChainStamp
		return c.raw.frames(ctx, c.id, rawChain)
	}
	problems := ide.Load(*c.chain, c.mask, func(record []byte) {
		frames = append(frames, bytes.Clone(c.raw.encoder.EncodeAll(record, nil)))
	})
	for _, problem := range problems {
		c.skip(c.chain.TaskFolder(), problem)
	}
	if len(problems) > 0 && c.before.ChainStamp != "" {
		if c.before.Partial { // the copy is whole, but not yet the items made from it
			return c.chainFrames(ctx, false)
		}
		return nil, errors.New("part of it cannot be read now; the archive keeps what it had")
	}
	for _, frame := range frames {
		c.next.raw = append(c.next.raw, rawFrame{name: rawChain, data: frame})
	}
	c.now.ChainStamp, c.head.Dir = c.chain.Stamp, c.chain.Project(c.dirs)
	return frames, nil
}

// sendPartOfChain leaves a position from which the next import starts again, should this one stop.
func (c *conversion) sendPartOfChain(ctx context.Context) error {
	defer func(reached position) { c.now = reached }(c.now)
	c.stay()
	return c.send(ctx)
}
