package agents

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/shell"

	"reins/internal/fault"
	"reins/internal/proc"
	"reins/internal/settings"
)

// The start timeout is long because Junie's first start may unpack a 400 MB update.
const startTimeoutKey, defaultStartTimeout = "agentStartTimeout", "90s"

// Preparer adjusts a launch before its agent starts. It may wait, or refuse.
type Preparer func(ctx context.Context, agent Info, launch *Launch) error

// Catalog holds the agents that Reins knows, and starts them.
type Catalog struct {
	// Env returns an agent's environment. Replace it only during start-up.
	Env func(Info) proc.Env
	// HasKey reports whether a launch would get a model key. Replace it only during start-up.
	HasKey func(agent string) bool
	// Gate holds a launch back while its agent is being replaced. Replace it only during start-up.
	Gate func(ctx context.Context, agent string) error
	// Preparers run in order before each launch. Add to them only during start-up.
	Preparers []Preparer
	// Opener opens a prepared launch. Replace it only during start-up.
	Opener func(ctx context.Context, agent Agent, launch Launch) (Session, error)

	settings   *settings.Settings
	supervisor *proc.Supervisor

	mu     sync.RWMutex
	agents []Agent
}

// NewCatalog returns an empty catalog.
func NewCatalog(config *settings.Settings, supervisor *proc.Supervisor) *Catalog {
	config.DefineDuration(startTimeoutKey, defaultStartTimeout, "How long an agent may take to start")
	return &Catalog{
		Env:      func(Info) proc.Env { return proc.LoginEnv() },
		HasKey:   func(string) bool { return false },
		Gate:     func(context.Context, string) error { return nil },
		Opener:   func(ctx context.Context, agent Agent, launch Launch) (Session, error) { return agent.Open(ctx, launch) },
		settings: config, supervisor: supervisor,
	}
}

// Add makes an agent known, in place of any that has its id.
func (c *Catalog) Add(agent Agent) {
	info := agent.Info()
	c.settings.Define(settings.Definition{
		Key:   argsKey(info.ID),
		Help:  "Extra flags for " + info.Name + ", quoted as in a shell",
		Check: func(value string) error { _, err := shell.Fields(value, nil); return err },
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.agents = append(slices.DeleteFunc(c.agents, func(known Agent) bool { return known.Info().ID == info.ID }), agent)
}

func argsKey(id string) string { return "agentArgs." + id }

// UserArgs returns the flags that the user has set for an agent.
func UserArgs(saved *settings.Settings, id string, env proc.Env) ([]string, error) {
	args, err := shell.Fields(saved.Get(argsKey(id)), env.Get)
	if err != nil {
		return nil, fault.Invalid("cannot read the setting %s: %w", argsKey(id), err)
	}
	return args, nil
}

// All returns the agents in menu order.
func (c *Catalog) All() []Agent {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Clone(c.agents)
}

// Find returns an agent by id, or a fault that lists the ids there are.
func (c *Catalog) Find(id string) (Agent, error) {
	var ids []string
	for _, agent := range c.All() {
		if agent.Info().ID == id {
			return agent, nil
		}
		ids = append(ids, agent.Info().ID)
	}
	return nil, fault.NotFound("there is no agent %q; choose one of %s, or add it with `reins agents add`", id, strings.Join(ids, ", "))
}

// Locate returns the path of an agent's program.
func (c *Catalog) Locate(agent Agent) (string, error) { return agent.Locate(c.Env(agent.Info())) }

// ChooseRun says how a tab of this agent should run now.
func (c *Catalog) ChooseRun(agent Agent, current Run, chosen Settings) Run {
	if chooser, ok := agent.(RunChooser); ok {
		return chooser.ChooseRun(c.HasKey(agent.Info().ID), current, chosen)
	}
	return ACP
}

// Prepare fills in the part of a launch that is the same for every caller.
func (c *Catalog) Prepare(ctx context.Context, agent Agent, launch Launch) (Launch, error) {
	if err := c.Gate(ctx, agent.Info().ID); err != nil {
		return launch, err
	}
	return c.prepare(ctx, agent, launch, c.Preparers)
}

// Bare is Prepare without the Preparers, so with none of the agent's keys.
func (c *Catalog) Bare(agent Agent, launch Launch) (Launch, error) {
	return c.prepare(context.Background(), agent, launch, nil)
}

func (c *Catalog) prepare(ctx context.Context, agent Agent, launch Launch, preparers []Preparer) (_ Launch, err error) {
	info := agent.Info()
	launch.Env, launch.Supervisor = c.Env(info), c.supervisor
	if launch.Emit == nil {
		launch.Emit = func(Event) {}
	}
	if launch.Args, err = UserArgs(c.settings, info.ID, launch.Env); err != nil {
		return launch, err
	}
	for _, prepare := range preparers {
		if err := prepare(ctx, info, &launch); err != nil {
			return launch, err
		}
	}
	launch.Path, err = agent.Locate(launch.Env)
	return launch, err
}

// Open starts an agent on a session.
func (c *Catalog) Open(ctx context.Context, agent Agent, launch Launch) (Session, error) {
	launch, err := c.Prepare(ctx, agent, launch)
	if err != nil {
		return nil, err
	}
	ctx, cancel := c.WithStartTimeout(ctx)
	defer cancel()
	return c.Opener(ctx, agent, launch)
}

// Patience stretches a wait for an agent by as much as the user, on a slow machine, has stretched the start timeout.
func Patience(saved *settings.Settings, usual time.Duration) time.Duration {
	standard, _ := time.ParseDuration(defaultStartTimeout)
	stretch := max(1, float64(saved.Duration(startTimeoutKey))/float64(standard))
	return time.Duration(float64(usual) * stretch)
}

// WithStartTimeout limits the wait for an agent that is starting or taking its settings.
func (c *Catalog) WithStartTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := c.settings.Duration(startTimeoutKey)
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %s (the setting %s)", limit.Round(time.Millisecond), startTimeoutKey))
}

// LastOffer returns what an agent offered when it last ran this way, so that menus can open before it starts.
func (c *Catalog) LastOffer(agent string, run Run) Offer {
	return settings.Recall[Offer](c.settings, offerName(agent, run))
}

// RememberOffer keeps an offer for LastOffer.
func (c *Catalog) RememberOffer(agent string, run Run, offer Offer) {
	if err := c.settings.Remember(offerName(agent, run), offer); err != nil {
		slog.Warn("cannot save an agent's menus", "agent", agent, "cause", err)
	}
}

func offerName(agent string, run Run) string { return "offer/" + agent + "/" + string(run) }
