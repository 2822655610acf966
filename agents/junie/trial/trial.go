// Package trial asks an installed Junie the questions that its documentation leaves open, and
// records what it sends.
package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"reins/agents"
	"reins/agents/junie"
	"reins/internal/transcript"
)

const (
	// checkLimit covers a first start, which may unpack an update, and two short turns.
	checkLimit = 5 * time.Minute
	// Evidence is capped so that a person can read the report before sending it.
	maxEvidenceLines, maxEvidenceBytes = 80, 2000

	// preamble goes before each instruction to the model.
	preamble = "This is an automatic test of a client. Do exactly what follows, and nothing else.\n"
)

// Check is one question about Junie.
type Check struct {
	Question string
	// Turns is how many short model turns it may take. They cost tokens.
	Turns int
	// Alone is set if it must not run beside Reins's own Junie tabs.
	Alone bool

	run func(*run, context.Context) (answer string, err error)
}

// Result is what a check found. Its texts are as Junie sent them, secrets included.
type Result struct {
	Question string   `json:"question"`
	Status   string   `json:"status"`
	Answer   string   `json:"answer"`
	Evidence []string `json:"evidence,omitempty"`
}

// The statuses of a result.
const (
	Answered = "answered"
	Skipped  = "skipped"
	Failed   = "failed"
)

// Checks lists the questions in the order that they are asked.
func Checks() []Check {
	return []Check{
		{Question: "Where does the login link appear?", run: (*run).loginLink},
		{Question: "How does a prompt fail without a subscription?", run: (*run).noSubscription},
		{Question: "Does a one-shot run report its changes, and resume with its task on stdin?", Turns: 2, run: (*run).oneShot},
		{Question: "What ends a turn that steering started?", Turns: 1, run: (*run).steeredTurn},
		{Question: "Can two running sessions hold different brave modes?", Turns: 2, Alone: true, run: (*run).twoModes},
		{Question: "What do a plan review and its steps look like?", Turns: 1, run: (*run).planReview},
		{Question: "Does an effort change reach turns without a restart?", Turns: 1, run: (*run).effortChange},
	}
}

// run is one check under way, in a folder of its own.
type run struct {
	junie  *junie.Agent
	launch agents.Launch

	mu       sync.Mutex
	evidence []string
}

// skipError is why a check has nothing to find on this account or build.
type skipError string

func (reason skipError) Error() string { return string(reason) }

// Run does the check in an empty folder, which it then removes.
func (c Check) Run(ctx context.Context, agent *junie.Agent, launch agents.Launch) Result {
	ctx, cancel := context.WithTimeoutCause(ctx, checkLimit, fmt.Errorf("no answer within %v", checkLimit))
	defer cancel()
	r := &run{junie: agent, launch: launch}
	result := Result{Question: c.Question, Status: Answered}
	dir, err := os.MkdirTemp("", "reins-doctor-")
	if err == nil {
		defer os.RemoveAll(dir)
		r.launch.Dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		result.Answer, err = c.run(r, ctx)
	}
	if _, skipped := errors.AsType[skipError](err); skipped {
		result.Status, result.Answer = Skipped, err.Error()
	} else if err != nil {
		result.Status, result.Answer = Failed, err.Error()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	result.Evidence = r.evidence
	return result
}

// note adds a line to the evidence.
func (r *run) note(what, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.evidence) < maxEvidenceLines {
		line := what + " " + strings.ReplaceAll(text, r.launch.Dir, "<folder>")
		if len(line) > maxEvidenceBytes {
			// The last word goes too: half a key would not be recognised as one.
			line = transcript.Head(line, maxEvidenceBytes)
			line = line[:strings.LastIndexAny(line, ` ",`)] + "…"
		}
		r.evidence = append(r.evidence, line)
	}
}
