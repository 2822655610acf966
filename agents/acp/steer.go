package acp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents"
)

// UnownedPatience is how long an agent may be silent in a turn that it began by itself, before that counts as over.
// The protocol has no end for such a turn. What the agent says later is still shown.
const UnownedPatience = 20 * time.Second

// Steer implements agents.Session.
func (s *Session) Steer(ctx context.Context, prompt agents.Prompt) (bool, error) {
	blocks, err := s.blocks(prompt)
	if err != nil {
		return false, nil // the message waits, and fails with this cause in a turn of its own
	}
	s.steering.Lock()
	defer s.steering.Unlock()
	var t *turn
	s.locked(func() { t = s.turn; s.tools.markSteered() })
	if t == nil {
		return false, nil
	}
	reply, err := s.Conn.Send("_session/steering", Object{
		"sessionId": s.ID(), "prompt": blocks, "_meta": Object{"steering": Object{"idleBehavior": "promptRequired"}},
	}, func(reply gjson.Result) {
		if reply.Get("outcome").Str == "startedNewTurn" {
			idle := make(chan struct{})
			s.locked(func() { t.idle, t.markIdle, s.heard = idle, sync.OnceFunc(func() { close(idle) }), time.Now() })
		}
	}).Wait(ctx)
	if _, refused := errors.AsType[*Error](err); refused {
		return false, nil
	}
	switch outcome := reply.Get("outcome").Str; {
	case outcome == "injected" || outcome == "startedNewTurn":
		return true, nil
	case err != nil || outcome == "promptRequired" || outcome == "failed":
		return false, err
	default: // It may have the message, which must not go twice.
		return false, fmt.Errorf("it answered with the unknown outcome %q", outcome)
	}
}

// unownedTurn returns the channel of a turn that steering began, or ends the turn if there is none.
func (s *Session) unownedTurn(t *turn) (idle chan struct{}) {
	s.steering.Lock()
	defer s.steering.Unlock()
	s.locked(func() {
		if idle, t.idle = t.idle, nil; idle == nil {
			s.turn = nil
		}
	})
	return idle
}

// InUnownedTurn reports whether steering has made the agent begin a turn of its own within this one.
func (s *Session) InUnownedTurn() (in bool) {
	s.locked(func() { in = s.turn != nil && s.turn.markIdle != nil })
	return in
}

// Silence is how long the agent has sent nothing, while it awaited no answer.
func (s *Session) Silence() (silence time.Duration) {
	s.locked(func() {
		if s.asking == 0 {
			silence = time.Since(s.heard)
		}
	})
	return silence
}

// awaitIdle waits until the agent says that it is idle, or has long been silent with no tool running.
func (s *Session) awaitIdle(idle <-chan struct{}) error {
	for {
		wait := UnownedPatience - s.Silence()
		s.locked(func() {
			if s.tools.anyOpen() {
				wait = UnownedPatience
			}
		})
		if wait <= 0 {
			return nil
		}
		select {
		case <-time.After(wait):
		case <-idle:
			return nil
		case <-s.Conn.Ended():
			return s.Conn.endCause
		}
	}
}
