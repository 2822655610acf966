package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"reins/agents/acp"
	"reins/agents/junie/files"
)

const (
	// linkWait is many times what Junie takes to start.
	linkWait = 45 * time.Second
	// stragglers is how long to go on listening once the awaited thing has come.
	stragglers = 2 * time.Second
	logPoll    = 200 * time.Millisecond
)

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// loginLink begins a login and abandons it. An empty Junie home has a login of its own, so the user's is not touched.
func (r *run) loginLink(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, linkWait)
	defer cancel()
	launch := r.launch
	launch.Env = launch.Env.Without(r.junie.Info().Keys...).With("JUNIE_HOME=" + launch.Dir)
	var places []string
	err := r.junie.WatchLogin(ctx, launch, func(place, line string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if strings.Contains(line, r.junie.Access().LogIn.Link) && !slices.Contains(places, place) {
			places = append(places, place)
			time.AfterFunc(stragglers, cancel)
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(places) > 0:
		return "In " + strings.Join(places, ", and in ") + ".", nil
	case err != nil && ctx.Err() == nil:
		return "", err
	}
	return "Nowhere that Reins looks: not in stderr, stdout, a frame, the log file or a browser's arguments.", nil
}

func (r *run) noSubscription(ctx context.Context) (string, error) {
	s, err := r.open(ctx, "")
	if err != nil {
		return "", err
	}
	defer s.conn.Close()
	if s.option("model").Exists() {
		return "", skipError("this account has models, so there is no such failure to see")
	}
	reply, err := s.say(ctx, "session/prompt", "say OK")
	if refusal, ok := errors.AsType[*acp.Error](err); ok {
		return fmt.Sprintf("With error %d, reason %q.", refusal.Code, refusal.Data.Get("reason").Str), nil
	}
	if failure := s.task(ctx).Failure; failure != "" {
		r.note("events.jsonl", failure)
	}
	return fmt.Sprintf("It ends as %s, after these frames: %v.", reply.Get("stopReason").Str, s.arrivals()), err
}

func (r *run) steeredTurn(ctx context.Context) (string, error) {
	return r.withModels(ctx, "", func(s *session) (string, error) {
		if !s.greeting.Get("_meta.steering.supported").Bool() {
			return "", skipError("this Junie has no steering")
		}
		reply, err := s.say(ctx, "_session/steering", "say OK")
		if outcome := reply.Get("outcome").Str; err != nil || outcome != "startedNewTurn" {
			return "Steering with no turn running started none; it answered " + outcome + ".", err
		}
		for s.task(ctx).State == "" {
			if err := pause(ctx, logPoll); err != nil {
				return "", fmt.Errorf("events.jsonl never got a TaskState: %w", err)
			}
		}
		err = pause(ctx, stragglers)
		after := s.arrivals()
		for slices.Contains(after, "agent_message_chunk") {
			after = after[1:]
		}
		if len(after) == 0 {
			return "Only the TaskState in events.jsonl: no frame follows the reply.", err
		}
		return fmt.Sprintf("events.jsonl gets a TaskState, and these frames follow the reply: %v.", after), err
	})
}

// twoModes sets one session to Auto and then another to Off, and gives both the same harmless command.
func (r *run) twoModes(ctx context.Context) (string, error) {
	giveBack, err := r.junie.KeepBraveMode(files.Home(r.launch.Env))
	if err != nil {
		return "", err
	}
	defer giveBack()
	return r.withModels(ctx, "auto ", func(auto *session) (string, error) {
		return r.withModels(ctx, "off ", func(off *session) (string, error) {
			if err := errors.Join(auto.set(ctx, "brave_mode", "brave-auto"), off.set(ctx, "brave_mode", "off")); err != nil {
				return "", err
			}
			asks := map[*session]bool{}
			for _, s := range []*session{auto, off} {
				if err := s.turn(ctx, "run ls"); err != nil {
					return "", err
				}
				asks[s] = slices.Contains(s.arrivals(), askedPermission)
			}
			switch mode := auto.option("brave_mode").Get("currentValue").Str; {
			case mode == "off":
				return "No: the session at Auto reported Off once the other was set to it.", nil
			case asks[off] && !asks[auto]:
				return "Yes: the session at Off asked about a command that the one at Auto ran.", nil
			case asks[off]:
				return "Probably not: both sessions asked about a harmless command.", nil
			}
			return "Unclear: the session at Off did not ask. An allowlist rule may cover the command.", nil
		})
	})
}

func (r *run) planReview(ctx context.Context) (string, error) {
	return r.withModels(ctx, "", func(s *session) (string, error) {
		if err := s.set(ctx, "mode", "plan"); err != nil {
			return "", err
		}
		err := s.turn(ctx, "plan Add a note | create note.txt holding the word hello")
		seen := s.arrivals()
		switch {
		case !slices.Contains(seen, reviewedPlan):
			return "There was no review: the plan came only as text.", err
		case slices.Contains(seen, "plan"), slices.Contains(seen, "plan_update"):
			return "The review is a permission request, and a plan update follows it.", err
		}
		return "The review is a permission request; no plan update follows it.", err
	})
}

// effortChange goes by the effort that Junie writes down with a prompt, since no frame tells what a turn used.
func (r *run) effortChange(ctx context.Context) (string, error) {
	return r.withModels(ctx, "", func(s *session) (string, error) {
		for _, model := range s.values("model") { // a mix has no effort
			if s.option("effort").Exists() {
				break
			}
			if err := s.set(ctx, "model", model); err != nil {
				return "", err
			}
		}
		before, wanted := s.option("effort").Get("currentValue").Str, "low"
		if before == wanted {
			wanted = "medium"
		}
		if err := s.set(ctx, "effort", wanted); err != nil {
			return "", err
		}
		defer func() { _ = s.set(ctx, "effort", before) }() // Junie may save it for the user
		if err := s.turn(ctx, "say OK"); err != nil {
			return "", err
		}
		log, err := os.ReadFile(s.logPath())
		for line := range strings.Lines(string(log)) {
			if effort := gjson.Get(line, `customAttachments.#(kind%"*EffortForLaunchAttachment").effort`).Str; strings.EqualFold(effort, wanted) {
				return "Yes: the log records the turn at " + wanted + ".", nil
			} else if effort != "" {
				return "No: set to " + wanted + ", the log records the turn at " + effort + ".", nil
			}
		}
		return "Unclear: the option changed, but the log does not record a turn's effort.", err
	})
}
