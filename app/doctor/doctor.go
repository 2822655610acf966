// Package doctor checks a workstation's set-up, whether or not Reins is running.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"reins/agents"
	"reins/app/tray"
	"reins/internal/api"
	"reins/project"
	"reins/server"
	"reins/team/setup"
)

// The statuses of a finding. A warning means that some feature is unavailable; a failure, that something is broken.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "fail"
)

// Finding is the result of one check.
type Finding struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// Detail names the cause and the remedy, unless all is well.
	Detail string `json:"detail"`
}

// Workstation is what the checks look at.
type Workstation struct {
	// Services has the parts of Reins that can work beside the running app.
	*server.Services
	Version, DataDir, CertsDir string
	// Port is the one that the next start will try.
	Port int
	// Running describes the app, or is nil if it does not run.
	Running *api.Status
}

func judge(name, fine, status string, err error) Finding {
	if err != nil {
		return Finding{name, status, err.Error()}
	}
	return Finding{name, OK, fine}
}

// Check looks at the workstation, and at what Junie would load in dir.
func (w Workstation) Check(ctx context.Context, dir string) []Finding {
	_, envErr := w.Keys.Env()
	findings := []Finding{
		w.checkApp(ctx),
		judge("Database", "sound, in "+w.DataDir, Fail, w.checkDatabase(ctx)),
		judge("reins.env", "readable, or absent", Fail, envErr),
		w.checkProgram("reins", "agents' hooks and scripts cannot call it; put its folder on PATH"),
		w.checkProgram("git", "Changes, rewind and worktrees need it; install it"),
		judge("Keychain", "reachable", Warn, w.Keys.CheckKeychain()),
		judge("Tray", "this desktop can show the icon", Warn, tray.Check(ctx)),
	}
	return slices.Concat(findings, w.checkReach(ctx), w.checkAgents(ctx), w.checkProject(dir))
}

func (w Workstation) checkApp(ctx context.Context) Finding {
	switch {
	case w.Running != nil && w.Running.Version != w.Version:
		return Finding{"Reins", Warn, fmt.Sprintf("version %s is running, but this is %s; quit it and start it again", w.Running.Version, w.Version)}
	case w.Running != nil:
		return Finding{"Reins", OK, fmt.Sprintf("%s, running on %s", w.Version, w.Running.URL)}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", w.Port))
	if err != nil {
		return Finding{"Reins", Warn, fmt.Sprintf("not running, and its port %d is taken, so it will move to another; choose one with --port", w.Port)}
	}
	return judge("Reins", fmt.Sprintf("%s, not running; its port %d is free", w.Version, w.Port), Warn, listener.Close())
}

func (w Workstation) checkDatabase(ctx context.Context) error {
	var verdict string
	if err := w.DB.Read.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict != "ok" {
		return fmt.Errorf("it is damaged (%v); quit Reins and move reins.db out of %s", cmp.Or[any](err, verdict), w.DataDir)
	}
	return nil
}

func (w Workstation) checkProgram(name, consequence string) Finding {
	path, err := w.Env().LookPath(name)
	if err != nil {
		return Finding{name + " on PATH", Warn, "not found, so " + consequence}
	}
	return Finding{name + " on PATH", OK, path}
}

func (w Workstation) checkAgents(ctx context.Context) []Finding {
	all := w.Catalog.All()
	findings, installed := make([]Finding, len(all)), false
	var asking sync.WaitGroup
	for i, agent := range all {
		path, err := w.Catalog.Locate(agent)
		if findings[i] = (Finding{agent.Info().Name, OK, fmt.Sprint(err)}); err == nil {
			installed = true
			asking.Go(func() { findings[i] = w.checkAgent(ctx, agent, path) })
		}
	}
	asking.Wait()
	if !installed {
		return []Finding{{"Agents", Warn, "none is installed; start Reins and run `reins agents install junie`"}}
	}
	return findings
}

func (w Workstation) checkAgent(ctx context.Context, agent agents.Agent, path string) Finding {
	info := agent.Info()
	if err := errors.Join(w.Updater.ReadVersion(ctx, agent, true), w.Accounts.Check(ctx, agent, true)); err != nil {
		return Finding{info.Name, Fail, fmt.Sprintf("%s does not run; install it again: %v", path, err)}
	}
	login, key := w.Accounts.Status(agent)
	found := fmt.Sprintf("%s at %s", cmp.Or(w.Updater.Version(agent), "installed"), path)
	switch {
	case login.Problem != "":
		return Finding{info.Name, Fail, found + ": " + login.Problem}
	case login.CanLogIn && !login.Account && key == "":
		return Finding{info.Name, Warn, fmt.Sprintf("%s, not logged in; run `reins login %s`", found, info.ID)}
	case login.Text != "":
		found += ", " + login.Text
	}
	return Finding{info.Name, OK, found}
}

func (w Workstation) checkProject(dir string) (findings []Finding) {
	const name = "Junie's files"
	config, err := w.Project.Setup(dir)
	if err != nil {
		return []Finding{{name, Fail, err.Error()}}
	}
	add := func(status string, details ...string) {
		for _, detail := range details {
			findings = append(findings, Finding{name, status, detail})
		}
	}
	diagnosis := project.Diagnose(config)
	add(Fail, diagnosis.Failures...)
	add(Warn, diagnosis.Warnings...)
	if len(findings) == 0 {
		add(OK, "nothing amiss in "+config.Dir+" or "+config.Home)
	}
	add(OK, diagnosis.Notes...)
	for _, part := range setup.Check(config) {
		if part.Remedy == "" {
			findings = append(findings, Finding{part.Name, OK, part.Detail})
		} else {
			findings = append(findings, Finding{part.Name, Warn, part.Detail + "; " + part.Remedy})
		}
	}
	return findings
}
