package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/team/ledger"
)

// maxPaths refuses a call that would keep the ledger busy while other agents' hooks wait.
const maxPaths = 2 * ledger.MaxClaims

// caller is the member behind a hook or an MCP server.
type caller struct {
	key, dir string
	// leaving is set if the call ends its session.
	leaving bool
}

// identify finds the member that calls: the tab if its token was used, else the session, which joins if it is new.
func (s *Service) identify(tab string, from api.TeamSession, event, task string) (caller, error) {
	if tab != "" {
		found, err := s.Tabs.Board.Get(tab)
		return caller{key: tabKey(tab), dir: found.Dir}, err
	}
	dir, top, err := s.checkouts.open(from.Dir)
	if err != nil {
		return caller{}, err
	}
	from.Dir = dir
	known := s.sessions.find(from, event)
	if known.Dir != dir { // the hook ran elsewhere than the session's project
		top = s.checkouts.find(known.Dir)
	}
	if event != api.HookEnd {
		s.Ledger.Join(known.key, api.TeamMember{Agent: cmp.Or(ledger.Name(known.Agent), "agent"), Task: taskOf(task), Checkout: top})
	}
	return caller{key: known.key, dir: known.Dir, leaving: known.endsWith(from, event)}, nil
}

// Hook answers an agent's hook. tab is the tab whose token it used, if any.
func (s *Service) Hook(tab string, call api.HookCall) (reply api.HookReply, err error) {
	who, err := s.identify(tab, call.Session, call.Event, call.Task)
	if err != nil {
		return reply, err
	}
	if call.Session.Server == 0 {
		s.Tabs.seated(tab, func(s *seat) { s.hooked = true })
	}
	switch {
	case call.Event == api.HookTool:
		targets := targetsOf(who.dir, call.Paths[:min(len(call.Paths), maxPaths)])
		if reply.Refusal = s.Ledger.Edit(who.key, targets); reply.Refusal == "" {
			reply.Briefing = s.Ledger.Brief(who.key, ledger.Tool)
		}
	case tab != "": // Reins itself knows where a tab's turns begin and end
	case call.Event == api.HookStart: // Junie drops this hook's output, so the briefing waits
		s.Ledger.Work(who.key)
	case call.Event == api.HookPrompt:
		s.Ledger.Work(who.key)
		reply.Briefing = s.Ledger.Brief(who.key, ledger.Prompt)
	case call.Event == api.HookStop:
		s.Ledger.Rest(who.key)
	case who.leaving:
		s.Ledger.Leave(who.key)
	}
	return reply, nil
}

// Use runs one of the MCP tools for an agent. tab is the tab whose token it used, if any.
func (s *Service) Use(tab, tool string, call api.TeamToolCall) (string, error) {
	if len(call.Paths) > maxPaths {
		return "", fault.Invalid("that is over %d paths; name their folders instead", maxPaths)
	}
	if i := slices.IndexFunc(call.Paths, func(path string) bool { return strings.Contains(path, "*") || path == "" }); i >= 0 {
		return "", fault.Invalid("%q is not a path; name a file, or a folder for all that is in it", call.Paths[i])
	}
	who, err := s.identify(tab, call.Session, "", "")
	if err != nil {
		return "", err
	}
	s.Ledger.Work(who.key)
	targets := targetsOf(who.dir, call.Paths)
	switch tool {
	case "status":
		return s.Ledger.Status(who.key), nil
	case "claim":
		if err := s.Ledger.Claim(who.key, targets, call.Reason); err != nil {
			return "", err
		}
		return strings.TrimSpace("Claimed, until you release it or your turn ends.\n" + s.Ledger.Brief(who.key, ledger.Tool)), nil
	case "release":
		if ended := s.Ledger.Release(who.key, targets); ended != nil {
			return fmt.Sprintf("Released %q.", ended), nil
		}
		return "You held no such claim. A folder is released only as a whole.", nil
	case "send":
		return "Sent. It is read with the next prompt or tool call.", s.Ledger.Send(who.key, call.To, call.Text)
	case "inbox":
		return cmp.Or(s.Ledger.Inbox(who.key), "No new messages."), nil
	}
	return "", fault.NotFound("there is no tool %q", tool)
}
