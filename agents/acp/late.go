package acp

import (
	"context"
	"slices"
	"time"

	"reins/agents"
)

// listWait is how long after a session is ready its menus can still come. Some never do,
// such as Junie's models without a subscription.
const listWait = 8 * time.Second

// AwaitOption reports whether the agent has an option, and gives it time to list one.
func (s *Session) AwaitOption(ctx context.Context, id string) bool {
	return s.await(ctx, func() bool {
		return slices.ContainsFunc(s.options, func(option Option) bool { return option.ID == id })
	})
}

// HasCommand reports whether the agent has a slash command, and gives one that has just started time to list them.
func (s *Session) HasCommand(ctx context.Context, name string) (has bool) {
	s.await(ctx, func() bool {
		has = slices.ContainsFunc(s.commands, func(c agents.Command) bool { return c.Name == name })
		return s.commands != nil || s.prompted
	})
	return has
}

// await tests arrived, under the lock, until it holds or the time for menus is up.
func (s *Session) await(ctx context.Context, arrived func() bool) (ok bool) {
	ctx, cancel := context.WithDeadline(ctx, s.attached.Add(listWait))
	defer cancel()
	for {
		changed := s.announced.Next()
		if s.locked(func() { ok = arrived() }); ok {
			return true
		}
		select {
		case <-changed:
		case <-s.Conn.Ended():
			return false
		case <-ctx.Done():
			return false
		}
	}
}
