package acp

import (
	"context"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/transcript"
)

// Dialect is where one agent departs from the plain protocol. Embed Plain and replace what differs.
// Update, Notified, Tool, Permission and Offer run on the goroutine that reads the agent.
type Dialect interface {
	// Configure applies settings, with Session.SetOption and Session.SetModel.
	Configure(ctx context.Context, settings agents.Settings) error
	// Wider names the mode that the agent reports, if that allows more than the settings do.
	Wider(settings agents.Settings) string
	// Offer adjusts what the session offers.
	Offer(offer *agents.Offer)
	// Prompt runs a turn, with Session.Turn.
	Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error)
	// AwaitUnownedTurn waits for a turn that the agent began by itself, on being steered too late.
	// The channel closes if the agent says that it is idle. After Stop it still waits, as Prompt does.
	AwaitUnownedTurn(ctx context.Context, idle <-chan struct{}) error
	// Measure emits the account's figures.
	Measure(ctx context.Context)

	// Update sees each update first, and reports whether it has dealt with it. Parent names a child agent.
	Update(update gjson.Result, parent string) bool
	// Notified gets the notifications that are not updates.
	Notified(method string, params gjson.Result)
	// Tool adjusts a tool's item after an update.
	Tool(item *transcript.Item, update gjson.Result)
	// Permission adjusts a permission request before it is shown.
	Permission(request *PermissionRequest)
	// Ended is called once the process is gone.
	Ended()
}

// Plain is an agent that follows the protocol, and of whose modes Reins knows nothing.
type Plain struct{ Session *Session }

// Configure leaves the agent in the mode that it starts in; the level rules on what it asks.
func (p Plain) Configure(ctx context.Context, settings agents.Settings) error {
	if settings.Plan {
		return p.Session.NoPlan()
	}
	return p.Session.SetModel(ctx, settings)
}

// Wider implements Dialect.
func (Plain) Wider(agents.Settings) string { return "" }

// Offer implements Dialect.
func (Plain) Offer(*agents.Offer) {}

// Prompt compacts with /compact, if the agent lists it.
func (p Plain) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	if prompt.Compact && !p.Session.HasCommand(ctx, "compact") {
		return agents.Outcome{}, agents.ErrCannotCompact
	}
	return p.Session.Turn(ctx, prompt)
}

// AwaitUnownedTurn has only the agent's word to go by, or its silence.
func (p Plain) AwaitUnownedTurn(_ context.Context, idle <-chan struct{}) error {
	return p.Session.awaitIdle(idle)
}

// Measure asks for the quota, if the agent reports one.
func (p Plain) Measure(ctx context.Context) {
	if p.Session.Can("quota") {
		status, _ := p.Session.Conn.Call(ctx, "quota/status", Object{}) // the meters keep their last figures
		p.Session.emitQuota(status)
	}
}

// Update implements Dialect.
func (Plain) Update(gjson.Result, string) bool { return false }

// Notified follows the quota.
func (p Plain) Notified(method string, params gjson.Result) {
	if method == "quota/status_update" {
		p.Session.emitQuota(params)
	}
}

// Tool implements Dialect.
func (Plain) Tool(*transcript.Item, gjson.Result) {}

// Permission keeps the level from judging a command by its title, which by the protocol is only words for people.
func (Plain) Permission(request *PermissionRequest) {
	if request.onlyTitled && request.Permission != nil {
		request.Permission.Action, request.Permission.Command = transcript.Other, ""
	}
}

// Ended implements Dialect.
func (Plain) Ended() {}
