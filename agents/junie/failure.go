package junie

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/transcript"
)

const noModelProvider = -32012

// explain recognises the failures that have a remedy. It is given errors and failure records, never reply text.
func (d *dialect) explain(err error) error {
	text := err.Error()
	refusal, _ := errors.AsType[*acp.Error](err)
	_, hasModels := d.Session.Option(acp.ModelOption)
	noModel := refusal != nil && (refusal.Code == noModelProvider || refusal.Code == acp.ResourceNotFound && refusal.Data.Get("reason").Str == "model_not_available")
	if refusal != nil {
		text += refusal.Data.Raw
	}
	switch {
	case noModel && hasModels:
		return fmt.Errorf("%w; choose another model", err)
	case d.note(nil).ranTool:
		return err
	case noModel || lacksSubscription(text):
		return d.withoutSubscription()
	case strings.Contains(text, "401 Unauthorized") || strings.Contains(text, "Authorization failed"):
		return d.Session.NotLoggedIn(err.Error())
	}
	return sessionGone(err)
}

func lacksSubscription(text string) bool {
	return slices.ContainsFunc([]string{"NO_LICENSE", "No active JetBrains AI subscription", "subscription was found for this account"},
		func(words string) bool { return strings.Contains(text, words) })
}

func (d *dialect) withoutSubscription() error {
	const lack = "This Junie account has no JetBrains AI subscription. "
	if d.agent.settings.Get(RunKey) != autoRun || hasKey(d.Session.Launch.Env) {
		return &agents.Failure{Refused: true, Remedy: transcript.LogIn, Text: "Junie needs a JetBrains AI subscription or a model key for a full session. Use /login to change account or add a key."}
	}
	d.agent.noteUnsubscribed(true)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.settings.Plan {
		return &agents.Failure{Refused: true, Remedy: transcript.LeavePlan, Text: lack + "Turn Plan off to use the free model, which runs only at Full."}
	}
	return &agents.Failure{Refused: true, Remedy: transcript.SetFull, Text: lack + "The free model runs only at Full, with no approvals. Set this tab to Full to use it."}
}

// sessionGone recognises the late error of a session that Junie loaded without having it.
func sessionGone(err error) error {
	refusal, ok := errors.AsType[*acp.Error](err)
	if ok && refusal.Code == acp.InvalidParams && strings.HasPrefix(refusal.Message, "Session ") && strings.Contains(refusal.Message, "not found") {
		return agents.ErrSessionGone
	}
	return err
}
