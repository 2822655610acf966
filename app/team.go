package app

import (
	"context"
	"fmt"
	"os"

	"reins/server"
	"reins/server/auth"
	"reins/team"
	"reins/team/mates"
)

// startTeam makes the tabs members of their repositories' teams, and restores the links to teammates.
func (a *App) startTeam(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find Reins's own program, which agents start for their team: %w", err)
	}
	a.Team = team.New(a.Settings, team.Host{Board: a.Tabs, Program: program, DataDir: a.options.DataDir, Grant: func(tab string) (string, func()) {
		return a.Auth.Grant(auth.Caller{ID: server.TabCaller + tab, Name: "A tab's agent", Scope: auth.Team})
	}})
	a.Catalog.Preparers = append(a.Catalog.Preparers, a.Team.Tabs.Prepare)
	a.Tabs.Observers, a.Tabs.Referee = append(a.Tabs.Observers, a.Team.Tabs), a.Team.Tabs
	a.background(ctx, func(ctx context.Context) { a.Team.Run(ctx, a.Topics) })

	a.Mates = mates.Start(mates.Config{
		Ledger: a.Team.Ledger, Settings: a.Settings, Door: teamDoor{a}, Repository: a.Team.Repository,
		Changed: func() { a.Topics.Touch(team.Topic) },
	})
	a.atClose(a.Mates.Close)
	return nil
}

// teamDoor lets teammates in by the phone's listener.
type teamDoor struct{ *App }

func (teamDoor) NewToken() (token, hash string)       { return auth.NewToken() }
func (d teamDoor) Admit(id, name, hash string) func() { return d.Auth.AdmitGuest(id, name, hash) }
func (d teamDoor) Open() ([]string, []byte, error)    { return d.Phone.OpenToGuests() }
