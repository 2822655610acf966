package team

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/transcript"
	"reins/team/ledger"
)

// Board is the workstation's tabs.
type Board interface {
	Get(id string) (api.Tab, error)
	Since(rev int64) ([]api.Tab, int64)
	Changed() <-chan struct{}
	Notice(id, text string) error
}

// Host is what the team needs from the rest of Reins.
type Host struct {
	Board Board
	// Program is the path of reins, and DataDir its data folder.
	Program, DataDir string
	// Grant returns a token that speaks for a tab on the team's routes, and reaches nothing else.
	Grant func(tab string) (token string, revoke func())
}

// Tabs makes each tab a member, and rules on its agent's edits.
type Tabs struct {
	Host
	ledger    *ledger.Ledger
	checkouts *checkouts

	following sync.Mutex // guards rev
	rev       int64

	mu    sync.Mutex
	seats map[string]*seat
}

// seat is what is kept of a tab whose agent has started.
type seat struct {
	token  string
	revoke func()
	agent  agents.Info
	// hooked is set once the running agent has shown that it calls the hook.
	hooked bool
	// briefing went in front of the message with this id, and goes again if that does.
	message, briefing string
}

func tabKey(id string) string { return "tab " + id }

// follow takes in the tabs that have changed.
func (t *Tabs) follow() {
	t.following.Lock()
	defer t.following.Unlock()
	var changed []api.Tab
	changed, t.rev = t.Board.Since(t.rev)
	for _, tab := range slices.Backward(changed) {
		if !tab.Closed {
			t.join(tab)
			continue
		}
		t.ledger.Leave(tabKey(tab.ID))
		t.seated(tab.ID, func(s *seat) {
			s.revoke()
			delete(t.seats, tab.ID)
		})
	}
}

func (t *Tabs) join(tab api.Tab) {
	t.ledger.Join(tabKey(tab.ID), api.TeamMember{
		Agent: cmp.Or(ledger.Name(tab.Agent), "agent"), Task: taskOf(tab.Title), Tab: tab.ID, Checkout: t.checkouts.find(tab.Dir),
	})
}

// seated runs a step on a tab's seat, if it has one.
func (t *Tabs) seated(tab string, step func(*seat)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.seats[tab]; s != nil {
		step(s)
	}
}

// Prepare is an agents.Preparer. It gives a tab's agent the MCP server and the hook. The token is in the
// agent's own environment too, so that hooks and servers which the user has set up speak for the same member.
func (t *Tabs) Prepare(_ context.Context, agent agents.Info, launch *agents.Launch) error {
	if launch.Tab == "" {
		launch.Env = launch.Env.With(TokenVariable + "=" + NoToken)
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.seats[launch.Tab]
	if s == nil {
		s = &seat{}
		s.token, s.revoke = t.Grant(launch.Tab)
		t.seats[launch.Tab] = s
	}
	s.agent, s.hooked = agent, false
	env := map[string]string{TokenVariable: s.token, "REINS_HOME": t.DataDir}
	for name, value := range env {
		launch.Env = launch.Env.With(name + "=" + value)
	}
	launch.MCP = append(launch.MCP, agents.MCPServer{Name: "reins", Command: t.Program, Args: []string{"mcp"}, Env: env})
	launch.Hook = &agents.Hook{Program: t.Program, Dir: t.DataDir}
	return nil
}

// BeforeTurn implements tabs.Observer.
func (t *Tabs) BeforeTurn(_ context.Context, tab api.Tab, _ transcript.Item) string {
	t.follow() // first, so that a closing of this tab from before it was reopened cannot come later
	t.join(tab)
	t.ledger.Work(tabKey(tab.ID))
	return ""
}

// AfterTurn implements tabs.Observer.
func (t *Tabs) AfterTurn(_ context.Context, tab api.Tab, _ transcript.Item) {
	t.noteGuard(tab)
	t.ledger.Rest(tabKey(tab.ID))
}

// noteGuard records whether the tab's edits can be stopped. By the time that an agent has
// used a tool or ended a turn, it has called the hook if it ever will.
func (t *Tabs) noteGuard(tab api.Tab) (hooked bool) {
	var unguarded bool
	t.seated(tab.ID, func(s *seat) {
		hooked, unguarded = s.hooked, !s.hooked && !tab.Plan && slices.Contains(s.agent.EditsUnasked, tab.Level)
	})
	t.ledger.SetUnguarded(tabKey(tab.ID), unguarded)
	return hooked
}

// Briefing implements tabs.Referee.
func (t *Tabs) Briefing(tab api.Tab, message string) string {
	briefing := t.ledger.Brief(tabKey(tab.ID), ledger.Prompt)
	t.seated(tab.ID, func(s *seat) {
		if s.message == message {
			briefing = strings.TrimSpace(s.briefing + "\n" + briefing)
		}
		s.message, s.briefing = message, briefing
	})
	return briefing
}

// Afterword implements tabs.Referee.
func (t *Tabs) Afterword(tab api.Tab) string {
	briefing := t.ledger.Brief(tabKey(tab.ID), ledger.TurnEnd)
	if briefing == "" {
		return ""
	}
	return briefing + "\n\nThis is Reins, not your user. Finish what these notes leave possible of the request, and say what is left undone."
}

// Permits implements tabs.Referee.
func (t *Tabs) Permits(tab api.Tab, call agents.Permission, final bool) bool {
	rule := t.ledger.Check
	if final {
		rule = t.ledger.Edit
	}
	refusal := rule(tabKey(tab.ID), changedBy(tab.Dir, call))
	if refusal != "" {
		t.ledger.Urge(tabKey(tab.ID), "Your user did not refuse the tool call. "+refusal)
	}
	return refusal == ""
}

// Ran implements tabs.Referee.
func (t *Tabs) Ran(tab api.Tab, call agents.Permission) {
	hooked := t.noteGuard(tab)
	t.ledger.Edited(tabKey(tab.ID), changedBy(tab.Dir, call), hooked)
}
