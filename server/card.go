package server

import (
	"cmp"
	"context"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"reins/agents"
	"reins/internal/api"
)

// checksAtOnce bounds how many agents a check starts together: each takes hundreds of megabytes.
const checksAtOnce = 3

// AgentID is the input of a route below an agent.
type AgentID struct {
	ID string `path:"id"`
}

type agentInput[T any] struct {
	AgentID
	Body T
}

func (s *Server) cardRoutes() {
	answer(s, "POST /api/agents/check", "Read the agents' versions and logins, then list the agents", s.checkAgents)
	act(s, "POST /api/agents/{id}/install", "Start to install or update an agent; its row shows the progress",
		func(ctx context.Context, in *agentInput[api.InstallOrder]) error {
			return s.withAgent(ctx, in.ID, "installed an agent", func(agent agents.Agent) error {
				_, err := s.Updater.Start(agent, in.Body.Version)
				return err
			})
		})
	act(s, "POST /api/agents/{id}/login", "Start to log in; the agent's row shows the steps", func(ctx context.Context, in *AgentID) error {
		return s.withAgent(ctx, in.ID, "started a login", func(agent agents.Agent) error { return s.Accounts.Start(agent, false) })
	})
	act(s, "POST /api/agents/{id}/logout", "Start to log out", func(ctx context.Context, in *AgentID) error {
		return s.withAgent(ctx, in.ID, "logged out", func(agent agents.Agent) error { return s.Accounts.Start(agent, true) })
	})
	act(s, "POST /api/agents/{id}/login/paste", "Hand over the code or address that the login page ended with",
		func(ctx context.Context, in *agentInput[api.Pasted]) error {
			return s.Accounts.Paste(ctx, in.ID, in.Body.Text)
		})
	act(s, "DELETE /api/agents/{id}/login", "Cancel a login or logout", func(_ context.Context, in *AgentID) error {
		s.Accounts.Cancel(in.ID)
		return nil
	})
}

func (s *Server) withAgent(ctx context.Context, id, action string, do func(agents.Agent) error) error {
	agent, err := s.Catalog.Find(id)
	if err != nil {
		return err
	}
	return s.audited(ctx, do(agent), action, id)
}

// describeOnCard adds what is known of an agent's install and login. It starts nothing.
func (s *Server) describeOnCard(agent agents.Agent, status *api.AgentStatus) {
	status.Version, status.Install = s.Updater.Version(agent), s.Updater.Status(agent)
	status.Login, status.KeyName = s.Accounts.Status(agent)
	if !status.Installed && status.KeyName == "" {
		status.Login.Text = ""
	}
	status.LoggedIn = status.KeyName != "" || status.Installed && (status.Login.Account || status.Login.OwnProvider)
}

func (s *Server) checkAgents(ctx context.Context, in *body[api.AgentCheck]) ([]api.AgentStatus, error) {
	var checks errgroup.Group
	checks.SetLimit(checksAtOnce)
	for _, agent := range s.Catalog.All() {
		id := agent.Info().ID
		if cmp.Or(in.Body.Agent, id) != id || s.Updater.Status(agent).Running {
			continue
		}
		checks.Go(func() error {
			if err := s.Updater.ReadVersion(ctx, agent, in.Body.Force); err != nil {
				slog.Info("cannot read an agent's version", "agent", id, "cause", err)
			}
			return s.Accounts.Check(ctx, agent, in.Body.Force)
		})
	}
	if err := checks.Wait(); err != nil {
		return nil, err
	}
	return s.listAgents(ctx, nil)
}
