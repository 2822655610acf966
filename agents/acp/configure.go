package acp

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"reins/agents"
)

func (s *Session) reportWidening() {
	if mode := s.wider(); mode != "" {
		s.Emit(agents.Widened{Mode: mode})
	}
}

func (s *Session) wider() string {
	var confirmed *agents.Settings
	if s.locked(func() { confirmed = s.confirmed }); confirmed == nil {
		return ""
	}
	return s.dialect.Wider(*confirmed)
}

// Configure implements agents.Session.
func (s *Session) Configure(ctx context.Context, settings agents.Settings) error {
	s.locked(func() { s.confirmed = nil })
	err := s.dialect.Configure(ctx, settings)
	// A running turn may go on after a refusal, so its level is watched either way.
	var between bool
	s.locked(func() { s.confirmed, between = &settings, s.turn == nil })
	if err == nil {
		s.reportWidening()
	} else if between && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.Kill() // or every retry would go to the same hung process
	}
	return s.explain(err)
}

// IsSet reports whether this process has been given a value, and still has it.
func (s *Session) IsSet(id, value string) (set bool) {
	option, _ := s.Option(id)
	s.locked(func() { set = s.set[id] })
	return set && option.Value == value
}

// Doubt makes the next SetOption ask, whatever the agent last reported.
func (s *Session) Doubt(id string) { s.locked(func() { delete(s.set, id) }) }

// SetOption has the agent confirm a value. It asks once in each process even if the value looks right.
func (s *Session) SetOption(ctx context.Context, id, value string) error {
	option, ok := s.Option(id)
	if !ok {
		return fmt.Errorf("%s has no option %s, so the tab's settings cannot be confirmed and the message was not sent", s.profile.About.Name, id)
	}
	if s.IsSet(id, value) {
		return nil
	}
	method, params := "session/set_config_option", Object{"sessionId": s.ID(), "configId": id, "value": value}
	if option.method != "" {
		method, params = option.method, Object{"sessionId": s.ID(), option.field: value}
	} else if option.Boolean {
		params["type"], params["value"] = "boolean", value == "true"
	}
	var reported Option
	if _, err := s.Conn.Send(method, params, func(result gjson.Result) {
		if !s.takeOptions(result) {
			s.NoteOption(id, value)
		}
		reported, _ = s.Option(id)
	}).Wait(ctx); err != nil {
		return fmt.Errorf("cannot set %s to %s: %w", id, value, err)
	}
	if reported.Value != value {
		return fmt.Errorf("%s did not confirm %s = %s (it reports %q), so the message was not sent", s.profile.About.Name, id, value, reported.Value)
	}
	s.locked(func() { s.set[id] = true })
	return nil
}

// SetModel applies the model and the effort, or returns a fault that lists what is offered.
func (s *Session) SetModel(ctx context.Context, settings agents.Settings) error {
	model, _ := s.modelOption()
	effort, _ := s.effortOption()
	var backToDefault bool
	s.locked(func() {
		backToDefault = settings.Model == "" && s.set[model.ID] || settings.Effort == "" && s.set[effort.ID]
	})
	if backToDefault {
		return agents.ErrRestart // ACP has no way to ask for a default
	}
	if settings.Model != "" {
		chosen, err := s.offer().FindModel(settings.Model)
		if err == nil {
			err = s.SetOption(ctx, model.ID, chosen.ID)
		}
		if err != nil {
			return err
		}
	}
	if settings.Effort == "" {
		return nil
	}
	if _, err := s.offer().Check(settings); err != nil {
		return err
	}
	effort, _ = s.effortOption()
	return s.SetOption(ctx, effort.ID, settings.Effort)
}
