package server

import (
	"context"

	"reins/internal/api"
)

type teamsInput struct {
	Dir string `query:"dir" doc:"Only the team of this folder's repository"`
}

// teamsRoutes are the user's. They lie outside /api/team/, so no agent's or teammate's token reaches them.
func (s *Server) teamsRoutes() {
	answer(s, "GET /api/teams", "List the teams, with their members, claims and messages", s.listTeams)
	act(s, "POST /api/teams/release", "End a member's claims", func(_ context.Context, in *body[api.TeamRelease]) error {
		return s.Team.Ledger.Revoke(in.Body.Member, in.Body.Path)
	})
	act(s, "POST /api/teams/messages", "Write to one agent of a team, or to all", func(_ context.Context, in *body[api.TeamPost]) error {
		return s.Team.Ledger.Post(in.Body.Team, in.Body.To, in.Body.Text)
	})
	answer(s, "POST /api/teams/invite", "Invite a teammate's Reins", func(ctx context.Context, in *body[api.TeamInvite]) (api.TeamInvitation, error) {
		invitation, err := s.Mates.Invite(ctx, in.Body.Dir)
		return invitation, s.audited(ctx, err, "Invited a teammate", in.Body.Dir)
	})
	answer(s, "POST /api/teams/join", "Use a teammate's invitation", func(ctx context.Context, in *body[api.TeamJoin]) (api.Teammate, error) {
		inviter, err := s.Mates.Join(ctx, in.Body)
		return inviter, s.audited(ctx, err, "Joined a team", "of "+inviter.Name+", in "+in.Body.Dir)
	})
	act(s, "POST /api/teams/part", "End the link to a teammate", func(ctx context.Context, in *body[api.TeamParting]) error {
		return s.audited(ctx, s.Mates.Part(ctx, in.Body.Team, in.Body.Name), "Unlinked a teammate", in.Body.Name)
	})
}

func (s *Server) listTeams(_ context.Context, in *teamsInput) ([]api.Team, error) {
	teams, err := s.Team.Teams(in.Dir, s.Mates.Checkouts())
	for i := range teams {
		teams[i].Teammates = s.Mates.Of(teams[i].ID)
	}
	return teams, err
}
