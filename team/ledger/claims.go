package ledger

import (
	"fmt"
	"path/filepath"
	"slices"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/plain"
	"reins/internal/store"
	"reins/internal/workspace"
)

const (
	// MaxClaims is more files than one turn edits by hand. A wider change claims their folder.
	MaxClaims = 1000
	// maxReason keeps a briefing short.
	maxReason = 200
)

// Target is a real, absolute path that a member wants.
type Target struct {
	Path string
	// Folder is set for a folder. Changing one, as `git restore .` does, is checked but claims nothing.
	Folder bool
}

type claim struct {
	// path starts at the checkout's top, and span is its place on this machine.
	path   string
	span   span
	reason string
	since  int64
}

func (m *member) describe(c claim) api.TeamClaim {
	return api.TeamClaim{Path: c.path, Member: m.ID, Reason: c.reason, Since: c.since}
}

// Check returns why a member may not change the targets, or "" if it may.
func (l *Ledger) Check(key string, targets []Target) (refusal string) {
	l.with(key, func(m *member) { refusal = l.refuse(m, targets) })
	return refusal
}

// Edit is Check for a change that goes ahead unless refused, and so claims its files.
func (l *Ledger) Edit(key string, targets []Target) (refusal string) {
	l.with(key, func(m *member) {
		if refusal = l.refuse(m, targets); refusal == "" {
			l.takeByEdit(m, targets)
		}
	})
	return refusal
}

// Edited records a change that has been made. If it ran over a claim, both sides are told. An agent may
// report a call that its hook stopped as done, so with hooked, what it has been refused does not count.
func (l *Ledger) Edited(key string, targets []Target, hooked bool) {
	l.with(key, func(m *member) {
		l.work(m)
		if hooked && slices.ContainsFunc(targets, func(target Target) bool { return slices.Contains(m.awaited, target.Path) }) {
			return
		}
		var free []Target
		for _, target := range targets {
			if holder, c := l.holder(m, target.Path); holder != nil {
				l.overwrote(m, target.Path, holder, c)
			} else {
				free = append(free, target)
			}
		}
		l.takeByEdit(m, free)
	})
}

// Claim reserves targets ahead of the work: all of them, or none.
func (l *Ledger) Claim(key string, targets []Target, reason string) error {
	err := errGone
	l.with(key, func(m *member) { err = l.claim(m, targets, plain.Line(reason, maxReason)) })
	return err
}

func (l *Ledger) claim(m *member, targets []Target, reason string) error {
	switch {
	case len(targets) == 0:
		return fault.Invalid("name the files or folders to claim")
	case reason == "":
		return fault.Invalid("give a reason, which the other agents will read")
	case len(m.claims)+len(targets) > MaxClaims:
		return fault.Invalid("a member can hold %d claims; claim the folder instead", MaxClaims)
	}
	for _, target := range targets {
		if _, inside := workspace.Within(m.Checkout, target.Path); !inside {
			return fault.Invalid("%q is outside your checkout, so nothing was claimed", target.Path)
		}
	}
	if refusal := l.refuse(m, targets); refusal != "" {
		return fault.Conflict("%s", refusal)
	}
	l.take(m, targets, reason)
	return nil
}

func (l *Ledger) takeByEdit(m *member, targets []Target) {
	l.take(m, slices.DeleteFunc(slices.Clone(targets), func(target Target) bool { return target.Folder }), "")
}

// take claims targets that no one else in the checkout holds.
func (l *Ledger) take(m *member, targets []Target, reason string) {
	var paths []span
	for _, target := range targets {
		path, inside := workspace.Within(m.Checkout, target.Path)
		if !inside {
			continue
		}
		paths = append(paths, spanOf(path))
		c := claim{path: path, span: spanOf(target.Path), reason: reason, since: store.Millis()}
		covered := slices.ContainsFunc(m.claims, func(held claim) bool { return held.span.holds(c.span) })
		if reason == "" && (covered || len(m.claims) >= MaxClaims) {
			continue
		}
		m.claims = append(slices.DeleteFunc(m.claims, func(held claim) bool { return held.span == c.span }), c)
		l.changed.Notify()
	}
	if paths != nil {
		l.warn(m, paths)
	}
}

// holder returns the other member whose claim stands in the way of a change to file, or nil.
// It goes by the place on disk, so that an agent which reaches into another checkout is stopped too.
func (l *Ledger) holder(m *member, file string) (*member, claim) {
	wanted, home := spanOf(file), spanOf(m.Checkout)
	for _, other := range l.members {
		if other == m {
			continue
		}
		for _, c := range other.claims {
			// A worktree may lie inside a claimed folder of another checkout, and is no part of it.
			nested := other.Checkout != m.Checkout && c.span.holds(home) && home.holds(wanted)
			if c.span.overlaps(wanted) && !nested {
				return other, c
			}
		}
	}
	return nil, claim{}
}

// Release ends a member's claims on and under the targets, or all of them if there are none. It returns what it ended.
func (l *Ledger) Release(key string, targets []Target) (ended []string) {
	l.with(key, func(m *member) { ended = l.release(m, targets) })
	return ended
}

// Revoke is the user's Release of a member's claim on a path from the checkout's top, or of all its claims.
func (l *Ledger) Revoke(id, path string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	m := l.first(func(m *member) bool { return m.ID == id })
	if m == nil {
		return fault.NotFound("there is no member %q on this workstation; `reins team status` lists them. A teammate's claim only warns, and ends on their machine", id)
	}
	ended := l.release(m, []Target{{Path: filepath.Join(m.Checkout, path)}})
	if ended == nil {
		return fault.NotFound("%s holds no such claim; it may have just ended", id)
	}
	m.note("The user ended your claim on " + listed(ended) + ". Another agent may change it now.")
	return nil
}

func (l *Ledger) release(m *member, targets []Target) (ended []string) {
	spans := make([]span, len(targets))
	for i, target := range targets {
		spans[i] = spanOf(target.Path)
	}
	m.claims = slices.DeleteFunc(m.claims, func(c claim) bool {
		goes := len(targets) == 0 || slices.ContainsFunc(spans, func(s span) bool { return s.holds(c.span) })
		if goes {
			ended = append(ended, c.path)
		}
		return goes
	})
	l.claimsEnded()
	return ended
}

// claimsEnded tells each member that was refused a path which is now free.
func (l *Ledger) claimsEnded() {
	for _, m := range l.members {
		var free []string
		m.awaited = slices.DeleteFunc(m.awaited, func(file string) bool {
			holder, _ := l.holder(m, file)
			if holder == nil {
				free = append(free, m.label(file))
			}
			return holder == nil
		})
		if free != nil {
			ended := fmt.Sprintf("The claim on %s has ended.", listed(free))
			m.note(ended + " You may edit it now; read it again first.")
			l.notice(m, ended+" This tab can edit it now.")
		}
	}
	l.changed.Notify()
}
