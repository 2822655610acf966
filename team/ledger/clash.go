package ledger

import (
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"reins/internal/api"
	"reins/internal/workspace"
)

// span is a path and all that lies under it. It ends in a slash, so that "a" does not hold "ab".
type span string

func spanOf(file string) span {
	file = strings.TrimSuffix(path.Clean("/"+filepath.ToSlash(file)), "/") + "/"
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" { // their disks ignore case as a rule
		file = strings.ToLower(file)
	}
	return span(file)
}

func (s span) holds(other span) bool    { return strings.HasPrefix(string(other), string(s)) }
func (s span) overlaps(other span) bool { return s.holds(other) || other.holds(s) }

// label shortens a path in the member's checkout.
func (m *member) label(file string) string {
	if relative, inside := workspace.Within(m.Checkout, file); inside {
		return relative
	}
	return file
}

// heldBy says who holds a claim and why. Whatever another agent wrote is quoted.
func heldBy(holder api.TeamMember, c api.TeamClaim) string {
	text := fmt.Sprintf("%q is claimed by %s, which is editing it", c.Path, holder.ID)
	if c.Reason != "" {
		text = fmt.Sprintf("%q is claimed by %s, with the reason %q", c.Path, holder.ID, c.Reason)
	}
	if holder.Task != "" {
		text += fmt.Sprintf(" (its task: %q)", holder.Task)
	}
	return text
}

// refuse returns the words for the first target that another member holds, or "".
func (l *Ledger) refuse(m *member, targets []Target) string {
	l.work(m)
	for _, target := range targets {
		holder, c := l.holder(m, target.Path)
		if holder == nil {
			continue
		}
		why := heldBy(holder.TeamMember, holder.describe(c))
		if !slices.Contains(m.awaited, target.Path) && len(m.awaited) < MaxClaims {
			m.awaited = append(m.awaited, target.Path)
			l.notice(m, "Stopped an edit: "+why+".")
			l.report(m, fmt.Sprintf("Stopped %s: %s holds %s.", m.ID, holder.ID, c.path))
		}
		return "Reins stopped this: " + why + ". Do not change it by other means. Go on with other work, or write to " +
			holder.ID + " with the reins send tool. You will be told when the claim ends."
	}
	return ""
}

// overwrote tells both members, and the user, of a change that ran over a claim.
func (l *Ledger) overwrote(m *member, file string, holder *member, c claim) {
	why := heldBy(holder.TeamMember, holder.describe(c))
	changed := fmt.Sprintf("%s changed %q while", m.ID, holder.label(file))
	if !m.urge(fmt.Sprintf("You changed %q, but %s. Leave it alone now, and tell the user if you may have undone that work.", m.label(file), why)) {
		return
	}
	holder.urge(changed + " you held the claim. Read it again, and check that your work is still there.")
	l.notice(m, fmt.Sprintf("This tab changed %q, but %s. The edit could not be stopped; check the file.", m.label(file), why))
	l.notice(holder, changed+" this tab held the claim. The edit could not be stopped; check the file.")
	l.report(m, fmt.Sprintf("%s %s held the claim. Check the file.", changed, holder.ID))
}

// warn tells a member, once a turn, of the claims on its paths in other worktrees and clones.
func (l *Ledger) warn(m *member, paths []span) {
	team := l.team(l.repoOf(m.Checkout))
	for _, c := range team.Claims {
		if c.Member == m.ID || m.warned[c] || !slices.ContainsFunc(paths, spanOf(c.Path).overlaps) {
			continue
		}
		if m.warned == nil {
			m.warned = map[api.TeamClaim]bool{}
		}
		m.warned[c] = true
		holder := team.Members[slices.IndexFunc(team.Members, func(other api.TeamMember) bool { return other.ID == c.Member })]
		warning := "Warning: in another checkout, " + heldBy(holder, c) + ". Changing it here too may cause a merge conflict."
		m.note(warning)
		l.notice(m, warning)
	}
}
