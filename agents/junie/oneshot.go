package junie

import (
	"cmp"
	"context"
	"errors"

	"strings"
	"sync"

	"reins/agents"
	"reins/internal/transcript"
)

const (
	liteModel, defaultModel = "junie-lite", "default"
	// After a kill, Junie may finish the stopped task and ignore the new message.
	abandoned = "The previous task was stopped by the user and is abandoned. Do not continue it; do only what this message asks."
)

// oneShot is a Junie session that takes each message in a process of its own.
type oneShot struct {
	launch agents.Launch
	model  agents.Model
	closed context.Context //nolint:containedctx // the session's life
	close  context.CancelFunc
	runs   sync.WaitGroup

	mu        sync.Mutex
	settings  agents.Settings
	sessionID string
	// refusedEffort is not offered to Junie again.
	refusedEffort string
}

func openOneShot(launch agents.Launch) (agents.Session, error) {
	if launch.Fork {
		return nil, errors.New("one-shot runs cannot fork a session")
	}
	s := &oneShot{launch: launch, sessionID: launch.SessionID, model: agents.Model{ID: liteModel, Name: "Junie Lite (free)"}}
	if hasKey(launch.Env) {
		s.model = agents.Model{ID: defaultModel, Name: "Junie's default"}
	}
	s.model.Efforts = []string{"low", "medium", "high"}
	s.closed, s.close = context.WithCancel(context.Background())
	launch.Emit(s.offer())
	return s, nil
}

func (s *oneShot) offer() agents.Offer {
	return agents.Offer{
		Models: []agents.Model{s.model}, Model: s.model.ID,
		Reason: "one-shot runs have no Plan, attachments, steering, fork or side questions",
	}
}

func (s *oneShot) Configure(_ context.Context, settings agents.Settings) error {
	// The one model on offer changes when a key comes or goes.
	if settings.Model == liteModel || settings.Model == defaultModel {
		settings.Model = s.model.ID
	}
	if _, err := s.offer().Check(settings); err != nil {
		return err
	}
	switch {
	case settings.Plan:
		return &agents.Failure{Remedy: transcript.LeavePlan, Text: "One-shot runs have no Plan, so the message was not sent. Turn Plan off."}
	case settings.Level != agents.Full:
		return &agents.Failure{Remedy: transcript.SetFull, Text: "One-shot runs ask for no approvals, so this tab must be set to Full before it can send."}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings = settings
	return nil
}

func (s *oneShot) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	switch {
	case prompt.Compact:
		return agents.Outcome{}, agents.ErrCannotCompact
	case len(prompt.Files) > 0:
		return agents.Outcome{}, &agents.Failure{Refused: true, Text: "One-shot runs take no attachments, so the message was not sent. Send it without them."}
	}
	s.runs.Add(1)
	defer s.runs.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()

	s.mu.Lock()
	r := &run{launch: s.launch, prompt: prompt, resumes: s.sessionID, effort: s.settings.Effort}
	if r.effort == s.refusedEffort {
		r.effort = ""
	}
	s.mu.Unlock()
	if s.model.ID == liteModel {
		r.model = liteModel
	}
	if prompt.AfterStop && r.resumes != "" {
		r.prompt.Preface = strings.TrimSpace(abandoned + "\n\n" + prompt.Preface)
	}
	outcome, err := r.do(ctx)
	var refused string
	if err != nil && r.effort != "" && r.steps == 0 && strings.Contains(strings.ToLower(err.Error()), "effort") {
		refused = r.effort
		s.launch.Emit(agents.Notice("", "Junie refused effort "+refused+" on this model, so it runs without one."))
		r = &run{launch: r.launch, prompt: r.prompt, resumes: r.resumes, model: r.model}
		outcome, err = r.do(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessionID, s.refusedEffort = cmp.Or(r.sessionID, s.sessionID), cmp.Or(refused, s.refusedEffort)
	return outcome, err
}

func (*oneShot) Steer(context.Context, agents.Prompt) (bool, error) { return false, nil }
func (*oneShot) Measure(context.Context)                            {}
func (*oneShot) Busy() bool                                         { return false }

func (s *oneShot) Close() {
	s.close()
	s.runs.Wait()
}
