package tabs

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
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
	if switching && m.atWork() {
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
	before := m.Settings
	if m.Settings = changed(before, change); before.AllowsMore(m.Settings) {
		m.world.narrow()
	}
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
	m.offer = m.world.lastOffer()
}

// pinModel keeps the agent's own name for the chosen model. An effort belongs to one model, so it pins the default too.
func (r *record) pinModel(offer agents.Offer) {
	if r.Model != "" || r.Effort != "" {
		r.Model = cmp.Or(offer.Model, r.Model)
	}
}

// Change sets a tab's title, agent or settings.
func (m *Manager) Change(id string, change api.TabChange) (api.Tab, error) {
	t, err := m.tab(id)
	if err != nil {
		return api.Tab{}, err
	}
	before := t.snapshot()
	switching := change.Agent != nil && *change.Agent != before.Agent
	if switching || change.Trust {
		agentID := before.Agent
		if switching {
			agentID = *change.Agent
		}
		agent, err := m.installed(agentID)
		if err == nil {
			err = m.requireTrust(agent, before.Dir, change.Trust)
		}
		if err != nil {
			return api.Tab{}, err
		}
	}
	// The model comes first, since a refusal of it must change nothing; but another agent has other models.
	model := api.TabChange{Model: change.Model, Effort: change.Effort}
	change.Model, change.Effort = nil, nil
	steps := []func() error{
		func() error { return t.changeModel(model) },
		func() error { return t.try(func(m *machine) error { return m.change(change) }) },
	}
	if switching {
		slices.Reverse(steps)
	}
	for i, step := range steps {
		if err := step(); err != nil {
			if switching && i > 0 {
				err = fmt.Errorf("the tab now uses %s, with its default model: %w", *change.Agent, err)
			}
			return api.Tab{}, err
		}
	}
	after := t.snapshot()
	// A rename is no use of the tab's level, which may be wider than the folder's latest.
	if switching || change.Level != nil || model != (api.TabChange{}) {
		err = m.rememberChoices(after.Tab)
	}
	return after.Tab, errors.Join(err, t.live.Flush())
}

// changeModel tries a model and an effort on the agent before it keeps them. In the middle
// of a turn they are held against the agent's menus instead.
func (t *tab) changeModel(change api.TabChange) error {
	if change == (api.TabChange{}) {
		return nil
	}
	var wait func() error
	if err := t.try(func(m *machine) error {
		wanted := changed(m.Settings, change)
		if m.turn == nil && !m.Closed {
			wait = t.driver.warm(&wanted, nil)
			return nil
		}
		model, err := m.offer.Check(wanted)
		if err == nil {
			m.Model, m.Effort = model, wanted.Effort
		}
		return err
	}); err != nil || wait == nil {
		return err
	}
	err := wait()
	return t.try(func(m *machine) error {
		if refusedChoice(err) != nil {
			t.driver.warm(nil, nil)
			return err
		}
		if m.Settings = changed(m.Settings, change); err == nil {
			m.pinModel(m.offer)
		}
		return nil
	})
}

// refusedChoice returns err if the agent lacks a model or an effort. Any other
// failure, such as a missing login, is for the next message to report.
func refusedChoice(err error) error {
	if fault.Status(err) == http.StatusBadRequest {
		return err
	}
	return nil
}
