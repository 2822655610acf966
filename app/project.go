package app

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"

	"reins/agents"
	"reins/agents/junie"
	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/transcript"
	"reins/login"
	"reins/project"
	"reins/tabs"
)

func (a *App) startProject(context.Context) error {
	a.Project = a.workstation(func() proc.Env { return a.Catalog.Env(junie.Survey{}.Info()) })
	a.Tabs.Observers = append(a.Tabs.Observers, importOffer{a})
	return nil
}

func (a *App) workstation(env func() proc.Env) *project.Workstation {
	return &project.Workstation{
		DataDir: a.options.DataDir, Settings: a.Settings, Env: env, Supervisor: a.supervisor,
		RequireTrust: func(dir string) error { return tabs.CheckTrust(a.Settings, junie.Survey{}, dir) },
	}
}

// WithProject lends a command the project set-up. It takes no lock and starts no
// agent, so it works whether or not Reins is running.
func WithProject(ctx context.Context, dataDir string, use func(*project.Workstation) error) (err error) {
	a := &App{options: Options{DataDir: dataDir}}
	defer func() { err = errors.Join(err, a.Close()) }()
	if err := a.visit(ctx); err != nil {
		return err
	}
	infos := []agents.Info{junie.Survey{}.Info()}
	for _, agent := range profilesAround() {
		infos = append(infos, agent.Info())
	}
	env, err := login.NewKeys(dataDir, func() []agents.Info { return infos }, proc.LoginEnv, a.Settings, &a.supervisor.Secrets).Env()
	if err != nil {
		return err
	}
	return use(a.workstation(func() proc.Env { return env }))
}

// visit opens what a command needs, without taking the data folder from an app that may be running.
func (a *App) visit(ctx context.Context) error {
	if err := errors.Join(os.MkdirAll(a.options.DataDir, 0o700), a.openStore(ctx)); err != nil {
		return err
	}
	// A supervisor ends what it finds in its folder, so this one must not share the app's.
	notes, err := os.MkdirTemp("", "reins-command")
	if err != nil {
		return err
	}
	a.atClose(func() error { return os.RemoveAll(notes) })
	if a.supervisor, err = proc.NewSupervisor(notes); err != nil {
		return err
	}
	a.atClose(func() error { a.supervisor.Close(); return nil })
	return nil
}

// importOffer makes the offer to import in a first tab that no page showed before its first message.
type importOffer struct{ *App }

func (o importOffer) BeforeTurn(_ context.Context, tab api.Tab, _ transcript.Item) string {
	if o.Project.Offered(tab.Dir) {
		return ""
	}
	files, err := o.Project.ImportOffer(tab)
	var names []string
	for _, file := range files {
		names = append(names, file.Label)
	}
	if names != nil {
		err = errors.Join(err, o.Tabs.Notice(tab.ID, "Junie does not read "+strings.Join(names, ", ")+
			". You can import that on this tab's Project screen, or with `reins project guidelines import`."))
	}
	if err != nil {
		slog.Warn("cannot offer to import guidelines", "cause", err)
	}
	return ""
}

func (importOffer) AfterTurn(context.Context, api.Tab, transcript.Item) {}
