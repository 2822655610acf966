package acp

import "reins/agents"

// NoteOwnWork is for a dialect whose agent can go on between turns, and reports its cost when it is done.
// Call it for each update that shows the agent at work. Inside a turn it does nothing.
func (s *Session) NoteOwnWork() {
	s.owning.Lock()
	defer s.owning.Unlock()
	var over chan struct{}
	s.locked(func() {
		if s.prompted && s.turn == nil && s.ownWork == nil {
			over = make(chan struct{})
			s.ownWork = over
		}
	})
	if over == nil {
		return
	}
	s.Emit(agents.OwnWork{Stop: func() {
		s.cancel()
		go s.endOwnWork(over) // so that an agent that goes on all the same is noticed anew
	}})
	go func() {
		_ = s.awaitIdle(over) // the tab hears of an exit by itself
		s.endOwnWork(over)
	}()
}

// endOwnWork ends the work that is going on, if that is the given one or none is given.
func (s *Session) endOwnWork(which chan struct{}) {
	s.owning.Lock()
	defer s.owning.Unlock()
	var over chan struct{}
	s.locked(func() {
		if which == nil || which == s.ownWork {
			over, s.ownWork = s.ownWork, nil
		}
	})
	if over != nil {
		close(over)
		s.Emit(agents.OwnWorkEnded{})
	}
}

func (s *Session) cancel() { s.Conn.Notify("session/cancel", Object{"sessionId": s.ID()}) }
