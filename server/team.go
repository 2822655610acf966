package server

import (
	"context"
	"strings"

	"reins/internal/api"
	"reins/internal/fault"
	"reins/server/auth"
)

// TabCaller begins the id of a caller that holds a tab's team token.
const TabCaller = "tab:"

type teamToolInput struct {
	Tool string `path:"tool" enum:"status,claim,release,send,inbox"`
	Body api.TeamToolCall
}

type teamShareInput struct {
	Known string `query:"known" doc:"The version that the caller has"`
}

// teamRoutes are all that a team token reaches. Each then takes only its own sort of caller.
func (s *Server) teamRoutes() {
	answer(s, "POST /api/team/hook", "Report a moment of an agent's session", s.teamHook)
	answer(s, "POST /api/team/tools/{tool}", "Use one of the team's tools, as an agent", s.teamTool)

	answer(s, "POST /api/team/welcome", "Redeem an invitation, as a teammate's Reins", s.welcomeTeammate)
	act(s, "PUT /api/team/share", "Report a teammate's members, claims and messages", func(ctx context.Context, in *body[api.TeamShare]) error {
		return s.Mates.Report(auth.CallerOf(ctx).ID, in.Body)
	})
	answer(s, "GET /api/team/share", "Wait for news of the rest of a teammate's team", func(ctx context.Context, in *teamShareInput) (api.TeamShare, error) {
		return s.Mates.Await(ctx, auth.CallerOf(ctx).ID, in.Known)
	})
	act(s, "DELETE /api/team/share", "Leave a team, as a teammate's Reins", func(ctx context.Context, _ *none) error {
		return s.audited(ctx, s.Mates.Goodbye(ctx, auth.CallerOf(ctx).ID), "Left a team", "")
	})
}

// callingTab returns the tab whose token was used, or "" for the user's own agents outside the tabs.
func callingTab(ctx context.Context) (string, error) {
	caller := auth.CallerOf(ctx)
	if caller.Scope == auth.Full {
		return "", nil
	}
	if tab, isTab := strings.CutPrefix(caller.ID, TabCaller); isTab {
		return tab, nil
	}
	return "", fault.Forbidden("this route is for this workstation's agents")
}

func (s *Server) teamHook(ctx context.Context, in *body[api.HookCall]) (api.HookReply, error) {
	tab, err := callingTab(ctx)
	if err != nil {
		return api.HookReply{}, err
	}
	return s.Team.Hook(tab, in.Body)
}

func (s *Server) teamTool(ctx context.Context, in *teamToolInput) (reply api.TeamToolReply, err error) {
	tab, err := callingTab(ctx)
	if err == nil {
		reply.Text, err = s.Team.Use(tab, in.Tool, in.Body)
	}
	return reply, err
}

func (s *Server) welcomeTeammate(ctx context.Context, in *body[api.TeamHello]) (api.TeamWelcome, error) {
	welcome, err := s.Mates.Welcome(auth.CallerOf(ctx).ID, in.Body)
	return welcome, s.audited(ctx, err, "Joined a team", "as "+welcome.Name)
}
