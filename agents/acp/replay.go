package acp

import (
	"context"
	"errors"
	"strconv"

	"reins/agents"
	"reins/internal/transcript"
)

// Replay implements agents.Librarian. ACP has no way to tell that a session is open elsewhere.
func (p *Profile) Replay(ctx context.Context, launch agents.Launch, yield func(transcript.Item) error) (bool, error) {
	playback := playback{yield: yield}
	launch.Emit = playback.take
	session, err := p.open(ctx, launch, true)
	if err != nil {
		return false, err
	}
	session.Close()
	playback.endText()
	return false, playback.err
}

// playback turns replayed events into items.
type playback struct {
	yield  func(transcript.Item) error
	err    error
	count  int
	source agents.Chunk
	text   []byte
}

func (p *playback) take(event agents.Event) {
	switch event := event.(type) {
	case agents.Chunk:
		text := event.Text
		if event.Text = ""; event != p.source {
			p.endText()
		}
		p.source, p.text = event, append(p.text, text...)
	case agents.Shown:
		p.endText()
		p.put(event.Item)
	}
}

func (p *playback) endText() {
	if len(p.text) > 0 {
		p.put(transcript.Item{Kind: p.source.Kind, Status: transcript.Done, Text: string(p.text), Parent: p.source.Parent})
		p.text = nil
	}
}

func (p *playback) put(item transcript.Item) {
	if p.count++; item.ID == "" {
		item.ID = "replayed-" + strconv.Itoa(p.count)
	}
	p.err = errors.Join(p.err, p.yield(item))
}
