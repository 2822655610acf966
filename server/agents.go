package server

import (
	"context"

	"reins/agents"
	"reins/internal/api"
)

type sessionsInput struct {
	Agent string `query:"agent" doc:"Ask only this agent. Junie answers at once; the others have to start."`
	Query string `query:"q"`
}

func (s *Server) agentRoutes() {
	answer(s, "GET /api/agents", "List the agents", s.listAgents)
	act(s, "POST /api/agents", "Add an ACP agent", func(_ context.Context, in *body[api.CustomAgent]) error {
		defer s.Topics.Touch(api.AgentsTopic)
		return s.Custom.Add(in.Body.ID, in.Body.Command)
	})
	answer(s, "GET /api/sessions", "List the past sessions that a tab can adopt", func(ctx context.Context, in *sessionsInput) ([]agents.PastSession, error) {
		return s.Tabs.Sessions(ctx, in.Agent, in.Query)
	})
}

func (s *Server) listAgents(context.Context, *none) ([]api.AgentStatus, error) {
	var list []api.AgentStatus
	for _, agent := range s.Catalog.All() {
		status := api.AgentStatus{Info: agent.Info(), Installed: true}
		if _, err := s.Catalog.Locate(agent); err != nil {
			status.Installed, status.Problem = false, err.Error()
		}
		status.Offer = s.Catalog.LastOffer(status.ID, s.Catalog.ChooseRun(agent, "", agents.Settings{}))
		status.Offer.Commands = nil // only a tab needs them, and they are most of the bytes
		s.describeOnCard(agent, &status)
		list = append(list, status)
	}
	return list, nil
}
