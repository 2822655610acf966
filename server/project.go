package server

import (
	"context"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/project"
	"reins/project/allowlist"
	"reins/project/capability"
	"reins/project/edit"
	"reins/project/extensions"
	"reins/project/guidelines"
	"reins/project/hooks"
	"reins/project/library"
	"reins/project/servers"
)

const projectPath, projectTopic = "/api/tabs/{id}/project/", "project"

type setupTextInput struct {
	ByID
	Path string `query:"path" required:"true"`
}

func (s *Server) projectRoutes() {
	projectView(s, "guidelines", "List the guideline files", guidelines.List)
	projectView(s, "servers", "List the MCP servers", servers.List)
	projectView(s, "allowlist", "Read the action allowlist", allowlist.Read)
	projectView(s, "library", "List the skills, agents and commands", library.List)
	projectView(s, "hooks", "List the hooks", hooks.List)

	projectEdit(s, "text", "Save a guideline, skill, agent or command", local(project.SaveText))
	projectEdit(s, "guidelines/import", "Import other agents' instructions", local(func(setup *config.Setup, in api.GuidelineImport) (*edit.Plan, error) {
		return guidelines.Import(setup, in.Paths)
	}))
	projectEdit(s, "servers", "Change the MCP servers", local(servers.Edit))
	projectEdit(s, "allowlist", "Change the action allowlist", local(allowlist.Edit))
	projectEdit(s, "library", "Create a skill, agent or command", local(library.Create))
	projectEdit(s, "library/folders", "Register a folder of skills", local(library.AddFolder))

	projectAction(s, "allowlist/check", "Say which rule decides an action", local(allowlist.Check))
	projectAction(s, "servers/test", "Start an MCP server and list its tools", func(ctx context.Context, setup *config.Setup, ref api.ServerRef) (api.ServerTest, error) {
		result, err := s.Project.TestServer(ctx, setup, ref)
		return result, s.audited(ctx, err, "tested an MCP server", ref.Name)
	})
	answer(s, "GET "+projectPath+"text", "Open a guideline, skill, agent or command", func(_ context.Context, in *setupTextInput) (api.SetupText, error) {
		setup, err := s.setupOf(in.ByID)
		if err != nil {
			return api.SetupText{}, err
		}
		return project.OpenText(setup, in.Path)
	})
	answer(s, "POST "+projectPath+"guidelines/offer", "Take the offer to import that a folder's first Junie tab gets", func(_ context.Context, in *ByID) ([]api.Place, error) {
		tab, err := s.Tabs.Get(in.ID)
		if err != nil {
			return nil, err
		}
		return s.Project.ImportOffer(tab)
	})
	answer(s, "GET /api/junie/capabilities", "Say what works in which way of running Junie", func(context.Context, *none) ([]api.JunieFeature, error) {
		return capability.Table(), nil
	})
	s.extensionRoutes()
}

func (s *Server) extensionRoutes() {
	projectView(s, "extensions", "List the extensions and marketplaces", func(setup *config.Setup) api.ExtensionList {
		return extensions.List(setup, s.Project.Markets())
	})
	projectEdit(s, "extensions", "Install, update or remove an extension", func(ctx context.Context, setup *config.Setup, in api.ExtensionEdit) (*edit.Plan, error) {
		return extensions.Edit(ctx, setup, s.Project.Markets(), in)
	})
	projectAction(s, "marketplaces", "Add a marketplace", func(ctx context.Context, setup *config.Setup, in api.MarketplaceRef) (api.MarketCatalog, error) {
		defer s.Topics.Touch(projectTopic)
		return s.Project.Markets().Add(ctx, setup, in.Source)
	})
	projectAction(s, "marketplaces/browse", "Fetch what a marketplace offers", func(ctx context.Context, setup *config.Setup, in api.MarketplaceRef) (api.MarketCatalog, error) {
		return s.Project.Markets().Open(ctx, setup, in.Source)
	})
	act(s, "POST "+projectPath+"marketplaces/remove", "Forget a marketplace", func(_ context.Context, in *tabBody[api.MarketplaceRef]) error {
		defer s.Topics.Touch(projectTopic)
		return s.Project.Markets().Remove(in.Body.Source)
	})
}

func (s *Server) setupOf(id ByID) (*config.Setup, error) {
	tab, err := s.Tabs.Get(id.ID)
	if err != nil {
		return nil, err
	}
	return s.Project.Setup(tab.Dir)
}

// projectHandler works on the set-up of a tab's folder.
type projectHandler[In, Out any] = func(context.Context, *config.Setup, In) (Out, error)

// local adapts work that only touches files, and so needs no context.
func local[In, Out any](work func(*config.Setup, In) (Out, error)) projectHandler[In, Out] {
	return func(_ context.Context, setup *config.Setup, in In) (Out, error) { return work(setup, in) }
}

func projectView[Out any](s *Server, path, summary string, list func(*config.Setup) Out) {
	answer(s, "GET "+projectPath+path, summary, func(_ context.Context, in *ByID) (out Out, err error) {
		setup, err := s.setupOf(*in)
		if err != nil {
			return out, err
		}
		return list(setup), nil
	})
}

func projectAction[In, Out any](s *Server, path, summary string, handle projectHandler[In, Out]) {
	answer(s, "POST "+projectPath+path, summary, func(ctx context.Context, in *tabBody[In]) (out Out, err error) {
		setup, err := s.setupOf(in.ByID)
		if err != nil {
			return out, err
		}
		return handle(ctx, setup, in.Body)
	})
}

// projectEdit adds a route that previews an edit, and makes it when called again with the preview's digest.
func projectEdit[In interface{ Accepted() string }](s *Server, path, summary string, makePlan projectHandler[In, *edit.Plan]) {
	projectAction(s, path, summary, func(ctx context.Context, setup *config.Setup, in In) (api.EditPreview, error) {
		plan, err := makePlan(ctx, setup, in)
		if err != nil {
			return api.EditPreview{}, err
		}
		preview, err := plan.Settle(in.Accepted())
		if !preview.Applied {
			return preview, err
		}
		s.Topics.Touch(projectTopic)
		return preview, s.audited(ctx, err, "changed Junie's set-up", strings.ToLower(summary)+" in "+setup.Dir)
	})
}
