package app

import (
	"context"
	"errors"

	"reins/agents/junie"
	"reins/app/doctor"
	"reins/internal/api"
)

// WithDoctor lends a command the parts of Reins that the checks need. Running describes the app, if that runs.
func WithDoctor(ctx context.Context, options Options, running *api.Status, use func(doctor.Workstation) error) (err error) {
	a := &App{options: options}
	defer func() { err = errors.Join(err, a.Close()) }()
	if err := a.visit(ctx); err != nil {
		return err
	}
	a.fillCatalog(junie.Bystander(a.Settings))
	a.makeCard(ctx)
	a.Project = a.workstation(a.Env)
	return use(doctor.Workstation{
		Services: &a.Services, Version: options.Version, DataDir: options.DataDir, CertsDir: a.path("certs"),
		Port: a.usualPort(), Running: running,
	})
}
