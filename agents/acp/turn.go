package acp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/transcript"
)

// ErrUnexplainedCancel is a turn that ended as cancelled though no one stopped it.
var ErrUnexplainedCancel = errors.New("the agent gave up on the turn and gave no reason")

type turn struct {
	// declined is set once the user has refused something, after which some agents end as cancelled.
	declined bool
	// idle is set if the agent has begun a turn of its own, and closes when it says that it is over.
	idle     chan struct{}
	markIdle func()
	// cursor is a place to fork at, announced after all of the turn's content. One that comes
	// before any content, while answered is unset, is the place before the prompt.
	cursor   string
	answered bool
}

func (t *turn) followCursor(kind string, update gjson.Result) {
	switch kind {
	case "agent_message_chunk", "agent_thought_chunk", "tool_call", "compaction_update":
		t.cursor, t.answered = "", true
	case "cursor_update":
		if t.answered && update.Get("capabilities.fork").IsObject() {
			t.cursor = update.Get("cursorId").Str
		}
	}
}

// Prompt implements agents.Session.
func (s *Session) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	if mode := s.wider(); mode != "" {
		return agents.Outcome{}, fmt.Errorf("%s is in %s, which is wider than this tab's level, so the message was not sent", s.profile.About.Name, mode)
	}
	if prompt.Compact {
		prompt.Text = "/compact" // unless the dialect knows better
	}
	outcome, err := s.dialect.Prompt(ctx, prompt)
	s.locked(func() { outcome.Usage.Cost, outcome.SessionCost, s.cost.unbilled = s.cost.unbilled, s.cost.total, 0 })
	return outcome, s.explain(err)
}

// Turn sends a prompt and waits until the agent has done with it, and with all that was steered in.
func (s *Session) Turn(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	blocks, err := s.blocks(prompt)
	if err != nil {
		return agents.Outcome{}, err
	}
	t := s.beginTurn(prompt)
	s.endOwnWork(nil)
	pending := s.Conn.Send("session/prompt", Object{"sessionId": s.ID(), "prompt": blocks}, nil)
	s.Emit(agents.Began{})
	defer context.AfterFunc(ctx, s.cancel)()
	reply, err := pending.Wait(context.WithoutCancel(ctx))
	for idle := s.unownedTurn(t); idle != nil; idle = s.unownedTurn(t) {
		err = errors.Join(err, s.dialect.AwaitUnownedTurn(context.WithoutCancel(ctx), idle))
	}
	usage := reply.Get("usage")
	outcome := agents.Outcome{Stopped: ctx.Err() != nil, Usage: transcript.Usage{
		Input: usage.Get("inputTokens").Int(), Output: usage.Get("outputTokens").Int(),
		CacheRead: usage.Get("cachedReadTokens").Int(), CacheWrite: usage.Get("cachedWriteTokens").Int(),
	}}
	s.locked(func() {
		if outcome.Cursor = t.cursor; err == nil && !outcome.Stopped {
			err = stopError(reply.Get("stopReason").Str, t.declined)
		}
	})
	return outcome, err
}

func (s *Session) beginTurn(prompt agents.Prompt) *turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.prompted {
		s.prompted, s.ownProcesses = true, s.Conn.Process.Descendants()
	}
	s.turn, s.tools, s.prefaced = &turn{}, toolCalls{}, prompt.Preface != ""
	return s.turn
}

func stopError(reason string, declined bool) error {
	switch {
	case reason == "cancelled" && !declined:
		return ErrUnexplainedCancel
	case reason == "max_tokens":
		return errors.New("the reply was cut off at the model's limit on output; ask it to go on")
	case reason == "max_turn_requests":
		return errors.New("the agent reached its limit on steps in one turn; ask it to go on")
	case reason == "refusal":
		return errors.New("the model refused to go on")
	}
	return nil
}

func (s *Session) blocks(prompt agents.Prompt) ([]Object, error) {
	var blocks []Object
	if text := prompt.Whole(); text != "" {
		blocks = append(blocks, Object{"type": "text", "text": text})
	}
	for _, file := range prompt.Files {
		if !agents.IsImage(file.Type) {
			link := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file.Path), "/")}
			blocks = append(blocks, Object{"type": "resource_link", "uri": link.String(), "name": file.Name, "mimeType": file.Type})
			continue
		}
		if !s.Can("promptCapabilities.image") {
			return nil, fmt.Errorf("%s does not take images, so the message was not sent", s.profile.About.Name)
		}
		image, err := os.ReadFile(file.Path)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, Object{"type": "image", "mimeType": file.Type, "data": base64.StdEncoding.EncodeToString(image)})
	}
	return blocks, nil
}
