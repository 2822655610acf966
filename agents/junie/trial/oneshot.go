package trial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"reins/agents/acp"
	"reins/agents/junie"
)

func (r *run) oneShot(ctx context.Context) (string, error) {
	session, result, err := r.runOnce(ctx, "", "write note.txt hello\nsay Done")
	if err != nil {
		return "", err
	}
	changes := "The result lists its changes."
	if _, err := os.Stat(filepath.Join(r.launch.Dir, "note.txt")); err != nil {
		changes = "The run did not write the file, so its changes say nothing."
	} else if len(result.Get("changes").Array()) == 0 {
		changes = "The result's changes are empty, though a file was written."
	}
	resumed, _, err := r.runOnce(ctx, session, "say OK")
	switch {
	case err != nil:
		return "", fmt.Errorf("%s Resuming failed: %w", changes, err)
	case resumed != session:
		return changes + " Resuming began another session.", nil
	}
	return changes + " Resuming with the task on stdin works.", nil
}

// runOnce returns the id of a run's session and its result event.
func (r *run) runOnce(ctx context.Context, resumes, instruction string) (session string, result gjson.Result, err error) {
	r.note("-> task", instruction)
	process, err := junie.StartRun(r.launch, resumes, preamble+instruction)
	if err != nil {
		return "", result, err
	}
	defer process.Stop(0)
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	output, err := io.ReadAll(io.LimitReader(process.Stdout, acp.MaxLineBytes))
	for line := range strings.Lines(string(output)) {
		r.note("<- stdout", strings.TrimSpace(line))
		switch event := gjson.Parse(line); event.Get("type").Str {
		case "session":
			session = event.Get("sessionId").Str
		case "result":
			result = event
		case "error":
			err = errors.New("Junie said: " + event.Get("message").Str)
		}
	}
	if err == nil && (session == "" || result.Get("result").Str == "") {
		err = errors.Join(errors.New("the run gave no result"), context.Cause(ctx))
	}
	return session, result, err
}
