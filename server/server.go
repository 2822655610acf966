// Package server is the HTTP API, one file for each resource, and the page's files.
package server

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"reins/agents"
	"reins/agents/custom"
	"reins/assets"
	"reins/history"
	"reins/internal/api"
	"reins/internal/notify"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/store"
	"reins/internal/terminal"
	"reins/login"
	"reins/project"
	"reins/server/auth"
	"reins/server/phone"
	"reins/server/push"
	"reins/server/static"
	"reins/tabs"
	"reins/tabs/review"
	"reins/team"
	"reins/team/mates"
	"reins/updater"
)

// Services are the parts of Reins that the routes work on.
type Services struct {
	Status   func() api.Status
	DB       *store.DB
	Settings *settings.Settings
	Topics   *notify.Topics
	Auth     *auth.Service
	Phone    *phone.Door
	Push     *push.Service
	Catalog  *agents.Catalog
	Custom   *custom.Agents
	Tabs     *tabs.Manager
	Review   *review.Service
	Project  *project.Workstation
	History  *history.Archive
	Team     *team.Service
	Mates    *mates.Mates
	// Env returns the workstation's environment, without any agent's keys.
	Env       func() proc.Env
	Keys      *login.Keys
	Accounts  *login.Accounts
	Updater   *updater.Updater
	Terminals *terminal.Set
}

// Server answers requests that a guard from package auth has let through.
type Server struct {
	*Services
	// Router is exported so that a test can walk every route.
	Router chi.Router

	api     huma.API
	replies []reply
	page    *static.Site
}

// New lays out the routes. It uses no service before the first request, so
// that the API can be described with none of them running.
func New(version string, services *Services) *Server {
	s := &Server{Services: services, Router: chi.NewRouter(), page: static.New(assets.Page())}
	s.Router.Use(logPanics, securityHeaders)
	s.Router.NotFound(s.serveUnrouted)
	s.api = humachi.New(s.Router, apiConfig(version))

	s.statusRoutes()
	s.eventRoutes()
	s.configRoutes()
	s.agentRoutes()
	s.cardRoutes()
	s.keyRoutes()
	s.terminalRoutes()
	s.folderRoutes()
	s.tabRoutes()
	s.messageRoutes()
	s.attachmentRoutes()
	s.itemRoutes()
	s.historyRoutes()
	s.changeRoutes()
	s.fileRoutes()
	s.rewindRoutes()
	s.worktreeRoutes()
	s.deviceRoutes()
	s.reachRoutes()
	s.alertRoutes()
	s.projectRoutes()
	s.teamRoutes()
	s.teamsRoutes()
	return s
}

// OpenAPI describes the routes. It is for a server that answers no requests.
func (s *Server) OpenAPI() *huma.OpenAPI {
	description := s.api.OpenAPI()
	for _, r := range s.replies {
		r.place.Schema = description.Components.Schemas.Schema(r.content, true, "")
	}
	return description
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.Router.ServeHTTP(w, r) }
