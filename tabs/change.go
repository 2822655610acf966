package tabs

import (
	"cmp"
	"fmt"
	"strings"

	"reins/agents"
	"reins/internal/api"
	"reins/internal/fault"
)

// changed returns the settings with a change applied. Another model has its own efforts.
func changed(settings agents.Settings, change api.TabChange) agents.Settings {
	if change.Level != nil {
		settings.Level = *change.Level
	}
	if change.Plan != nil {
		settings.Plan = *change.Plan
	}
	if change.Model != nil && *change.Model != settings.Model {
		settings.Model, settings.Effort = *change.Model, ""
	}
	if change.Effort != nil {
		settings.Effort = *change.Effort
	}
	return settings
}

// change applies all of a change, or none of it.
func (m *machine) change(change api.TabChange) error {
	switching := change.Agent != nil && *change.Agent != m.Agent
	if switching && m.turn != nil {
		return fault.Conflict("the agent can change only between turns; stop this one first")
	}
	if !switching && change.Plan != nil && *change.Plan && m.world.chooseRun(changed(m.Settings, change)) == agents.OneShot {
		return errOneShotPlan
	}
	if switching {
		m.switchAgent(*change.Agent)
	}
	if change.Title != nil {
		m.Title = strings.Join(strings.Fields(*change.Title), " ")
		m.Named = m.Title != ""
	}
	m.Settings = changed(m.Settings, change)
	m.applyLevel()
	if m.turn != nil {
		m.world.nudge()
	} else if change.Level != nil || change.Plan != nil {
		m.followRun()
	}
	return nil
}

var errOneShotPlan = fault.Invalid("one-shot runs have no Plan; use a full session for it")

func (m *machine) switchAgent(agent string) {
	if m.Turn != "" || m.SessionID != "" {
		m.notice(fmt.Sprintf("This tab now uses %s. It gets the transcript with the next message.", agent))
	}
	m.dropSession()
	m.Agent, m.Run, m.Model, m.Effort, m.meters = agent, "", "", "", nil
	m.Run = m.world.chooseRun(m.Settings)
	m.Plan = m.Plan && m.Run != agents.OneShot
	m.offer = m.world.lastOffer()
}

// pinModel keeps the agent's own name for the chosen model. An effort belongs to one model, so it pins the default too.
func (r *record) pinModel(offer agents.Offer) {
	if r.Model != "" || r.Effort != "" {
		r.Model = cmp.Or(offer.Model, r.Model)
	}
}

func (m *machine) close() {
	m.stop(nil)
	m.world.release()
	m.Closed, m.Unread = true, false
	m.touch()
}
