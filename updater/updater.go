// Package updater installs agents and keeps them up to date, without ever disturbing a turn.
package updater

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/internal/notify"
	"reins/internal/proc"
	"reins/internal/settings"
)

const (
	// installDeadline is enough for 400 MB at 2 Mbit/s. Messages wait for an install, so it must end.
	installDeadline = 30 * time.Minute
	// askDeadline bounds asking a registry or a program for a version.
	askDeadline = time.Minute
	// releasePatience outlasts any agent's exit. A tab that takes longer has no process: it waits for this very update.
	releasePatience = 15 * time.Second
	// shownLines is how much of an installer's output the card shows.
	shownLines = 6
)

// Recipe installs one agent in a place that Reins may change.
type Recipe interface {
	// Owned returns the version of the program at path, or "" if this recipe did not put it there.
	Owned(env proc.Env, path string) string
	Latest(ctx context.Context, tools Tools) (string, error)
	// Install leaves the old version working if it fails.
	Install(ctx context.Context, tools Tools, version string) error
}

// Tools run a recipe's programs.
type Tools struct {
	Env        proc.Env
	Supervisor *proc.Supervisor
	// Progress gets each line that they print. It may be nil.
	Progress func(line string)
}

func (t Tools) run(ctx context.Context, dir, program string, args ...string) (string, error) {
	return t.Supervisor.Run(ctx, proc.Command{Path: program, Args: args, Dir: dir, Env: t.Env}, t.Progress)
}

// Config is what an Updater works with.
type Config struct {
	Agents     func() []agents.Agent
	Recipes    map[string]Recipe
	Env        func() proc.Env
	Supervisor *proc.Supervisor
	Settings   *settings.Settings
	// Busy reports whether a tab of the agent works or waits.
	Busy func(agent string) bool
	// Release ends the agent's idle processes. Their tabs resume when next used.
	Release func(agent string)
	// Changed is called when a Status or Version would differ.
	Changed func()
}

// Updater runs at most one install for each agent.
type Updater struct {
	Config
	life    context.Context
	now     func() time.Time
	toggled notify.Signal
	running sync.WaitGroup

	mu   sync.Mutex
	jobs map[string]*job
}

type job struct {
	lines []string
	// replacing is made when the agent must no longer be started, and closed when it may again.
	replacing chan struct{}
}

// outcome is the last check of one agent, as remembered between runs.
type outcome struct {
	At     int64
	Text   string
	Failed bool
	// Waiting is set if a newer build was left for later because a tab was busy.
	Waiting bool
}

// New defines the updater's settings. Its installs end with life.
func New(life context.Context, config Config) *Updater {
	u := &Updater{Config: config, life: life, now: time.Now, jobs: map[string]*job{}}
	for id := range u.Recipes {
		u.Settings.Define(settings.Definition{
			Key: HourlySetting(id), Help: "Look for a newer build every hour, and install it while no tab of this agent is busy",
			Default: "false", Choices: []string{"true", "false"},
			Changed: func(string) { u.toggled.Notify(); u.Changed() },
		})
	}
	return u
}

// HourlySetting names the setting that turns an agent's hourly update on.
func HourlySetting(agent string) string { return "agentUpdate." + agent }

// Status describes an agent's install from what is known, at once.
func (u *Updater) Status(agent agents.Agent) api.AgentInstall {
	id := agent.Info().ID
	found, last := u.find(agent), u.last(id)
	status := api.AgentInstall{
		Managed: u.Recipes[id] != nil && found.owner == "", Owner: found.owner,
		Hourly:    u.Settings.Get(HourlySetting(id)) == "true",
		CheckedAt: last.At, Result: last.Text, Failed: last.Failed, Waiting: last.Waiting,
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if j := u.jobs[id]; j != nil {
		status.Running, status.Lines = true, slices.Clone(j.lines)
	}
	return status
}

// Start begins to install the given version, or the newest if that is newer. It goes on if the caller leaves.
func (u *Updater) Start(agent agents.Agent, version string) (done <-chan struct{}, err error) {
	info, found := agent.Info(), u.find(agent)
	recipe := u.Recipes[info.ID]
	if recipe == nil {
		return nil, fault.Invalid("Reins has no installer for %s; install it the way its makers describe", info.Name)
	}
	if found.owner != "" {
		return nil, fault.Conflict("%s at %s was installed by %s; update it that way, or remove it and install it here",
			info.Name, found.path, found.owner)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.jobs[info.ID] != nil {
		return nil, fault.Conflict("%s is being installed already", info.Name)
	}
	j, finished := &job{}, make(chan struct{})
	u.jobs[info.ID] = j
	u.running.Go(func() {
		defer close(finished)
		u.Changed()
		result, err := u.install(info.ID, j, found.version, version)
		if err != nil {
			result = outcome{Text: err.Error(), Failed: true}
		}
		u.finish(info.ID, j, result)
	})
	return finished, nil
}

func (u *Updater) install(id string, j *job, have, want string) (outcome, error) {
	recipe, tools := u.Recipes[id], Tools{Env: u.Env(), Supervisor: u.Supervisor}
	if want == "" {
		ctx, cancel := context.WithTimeout(u.life, askDeadline)
		defer cancel()
		var err error
		if want, err = recipe.Latest(ctx, tools); err != nil {
			return outcome{}, fmt.Errorf("could not find the newest version: %w", err)
		}
		if have != "" && compareVersions(want, have) <= 0 {
			want = have
		}
	}
	if want == have {
		return outcome{Text: have + " is up to date"}, nil
	}
	if have != "" && !u.clearTheWay(id, j) {
		return outcome{Text: want + " is available, but a tab of this agent is busy; it can be installed once that is done", Waiting: true}, nil
	}
	tools.Progress = func(line string) {
		u.mu.Lock()
		j.lines = append(j.lines[max(0, len(j.lines)-shownLines+1):], line)
		u.mu.Unlock()
		u.Changed()
	}
	tools.Progress("Installing " + want)
	ctx, cancel := context.WithTimeoutCause(u.life, installDeadline, fmt.Errorf("it took over %v", installDeadline))
	defer cancel()
	if err := recipe.Install(ctx, tools, want); err != nil {
		return outcome{}, fmt.Errorf("could not install %s: %w", want, err)
	}
	if have == "" {
		return outcome{Text: "installed " + want}, nil
	}
	return outcome{Text: "updated from " + have + " to " + want}, nil
}

// clearTheWay holds back new starts of the agent and ends its idle processes. It reports false if a tab is busy,
// also with a message that slipped in just before its process would have ended.
func (u *Updater) clearTheWay(id string, j *job) bool {
	if u.Busy(id) {
		return false
	}
	u.mu.Lock()
	j.replacing = make(chan struct{})
	u.mu.Unlock()
	released := make(chan struct{})
	go func() {
		u.Release(id)
		close(released)
	}()
	select {
	case <-released:
	case <-time.After(releasePatience):
	}
	return !u.Busy(id)
}

func (u *Updater) finish(id string, j *job, result outcome) {
	result.At = u.now().UnixMilli()
	if err := u.Settings.Remember("update."+id, result); err != nil {
		slog.Warn("saving the result of an update", "agent", id, "error", err)
	}
	u.mu.Lock()
	delete(u.jobs, id)
	if j.replacing != nil {
		close(j.replacing)
	}
	u.mu.Unlock()
	u.Changed()
}

func (u *Updater) last(id string) outcome { return settings.Recall[outcome](u.Settings, "update."+id) }

// Wait returns once the agent may be started: at once, unless it is being replaced.
func (u *Updater) Wait(ctx context.Context, agent string) error {
	var replacing chan struct{}
	u.mu.Lock()
	if j := u.jobs[agent]; j != nil {
		replacing = j.replacing
	}
	u.mu.Unlock()
	if replacing == nil {
		return nil
	}
	select {
	case <-replacing:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
