// Package team lets the agents in one repository know of each other, and keeps them from
// overwriting each other's work. It ties tabs, hooks and MCP servers to members of the ledger.
package team

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/plain"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/project/secret"
	"reins/team/ledger"
)

const (
	// Topic is touched when any team changes.
	Topic = "team"
	// TokenVariable gives a tab's agent, its hooks and its MCP server one token, and so one member.
	TokenVariable = "REINS_TEAM_TOKEN"
	// NoToken in that variable marks an agent that Reins runs for itself, which joins no team.
	NoToken = "none"

	// The quiet period outlasts most test runs, during which an agent calls no tool.
	quietKey, defaultQuiet = "teamQuietPeriod", "10m"
)

// Service is every repository's team on this workstation.
type Service struct {
	Ledger *ledger.Ledger
	Tabs   *Tabs

	checkouts checkouts
	sessions  sessions
}

// New returns a service with no members.
func New(saved *settings.Settings, host Host) *Service {
	saved.DefineDuration(quietKey, defaultQuiet, "How long an agent that does nothing keeps its claims")
	s := &Service{Ledger: ledger.New(func() time.Duration { return saved.Duration(quietKey) })}
	s.checkouts = checkouts{ledger: s.Ledger, known: map[string]*checkout{}}
	s.sessions.since = store.Millis()
	s.Tabs = &Tabs{Host: host, ledger: s.Ledger, checkouts: &s.checkouts, seats: map[string]*seat{}}
	// Stored tabs join when they are next used, so that start-up looks at no folder.
	_, s.Tabs.rev = host.Board.Since(0)
	return s
}

// Run keeps the members in step with the tabs, and passes on the ledger's news, until ctx ends.
func (s *Service) Run(ctx context.Context, topics *notify.Topics) {
	board := s.Tabs.Board
	for teamChanged := s.Ledger.Changed(); ; {
		tabsChanged := board.Changed()
		s.Tabs.follow()
		select {
		case <-ctx.Done():
			return
		case <-tabsChanged:
		case <-teamChanged:
			teamChanged = s.Ledger.Changed()
			topics.Touch(Topic)
			for _, notice := range s.Ledger.TakeNotices() {
				if err := board.Notice(notice.Tab, notice.Text); err != nil {
					slog.Info("cannot tell a tab about its team", "tab", notice.Tab, "cause", err)
				}
			}
		}
	}
}

// Teams returns the team of the repository in dir. With no dir it returns those that have
// members, and those of the further checkouts.
func (s *Service) Teams(dir string, further []string) ([]api.Team, error) {
	s.Tabs.follow()
	if dir == "" {
		further = slices.Clone(further)
		for i, folder := range further {
			further[i] = s.checkouts.find(folder)
		}
		return s.Ledger.Teams(further...), nil
	}
	_, top, err := s.checkouts.open(dir)
	if err != nil {
		return nil, err
	}
	return s.Ledger.Teams(top)[:1], nil
}

// taskOf makes a prompt or a title fit to show to other agents, who may run on other makers' models.
func taskOf(text string) string {
	if text == "" {
		return ""
	}
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	// It is masked before it is shortened, as half a key may not look like one.
	return plain.Line(secret.Text(plain.Line(line, 4*ledger.MaxTask)), ledger.MaxTask)
}
