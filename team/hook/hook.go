// Package hook is `reins hook`: it takes Junie's hook payload to the running Reins, and words the answer for Junie.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/textfile"
	"reins/internal/transcript"
	"reins/team"
)

const (
	// Tool is the one agent whose hooks are understood.
	Tool = "junie"
	// patience is inside the shortest of Junie's limits, so that a stuck Reins holds no tool up.
	patience = 1500 * time.Millisecond
	// maxPayload holds the largest file that a model could write in one call.
	maxPayload = 32 << 20
	// maxTaskBytes is as much of a prompt as leaves this process.
	maxTaskBytes = 1000
)

// answer never holds "allow": that would skip the approval which Junie would have asked for.
type answer struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// Run handles one event. It prints nothing where there is nothing to say, and when Reins is not running.
func Run(ctx context.Context, client *api.Client, event string, stdin io.Reader, stdout io.Writer) error {
	payload, err := io.ReadAll(io.LimitReader(stdin, maxPayload))
	if err != nil || client.Token == team.NoToken {
		return err
	}
	call, err := read(event, textfile.Clean(payload))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reply, err := api.Call[api.HookReply](ctx, client, http.MethodPost, "/api/team/hook", call)
	switch {
	case errors.Is(err, api.ErrNotRunning):
		return nil
	case err != nil || reply == api.HookReply{}:
		return err
	case reply.Refusal != "":
		return json.NewEncoder(stdout).Encode(answer{Decision: "block", Reason: reply.Refusal})
	default:
		return json.NewEncoder(stdout).Encode(answer{Context: reply.Briefing})
	}
}

func read(event, text string) (api.HookCall, error) {
	payload := gjson.Parse(text)
	if payload.Exists() && !json.Valid([]byte(text)) {
		return api.HookCall{}, fmt.Errorf("the payload on stdin is not JSON of at most %d MiB", maxPayload>>20)
	}
	// The payload's cwd is Junie's home, not the project.
	dir, _ := os.Getwd() // with none, Reins says that no folder was given
	call := api.HookCall{Event: event, Task: transcript.Head(payload.Get("prompt").Str, maxTaskBytes), Session: api.TeamSession{
		Agent: Tool, ID: payload.Get("session_id").Str, Dir: cmp.Or(payload.Get("project_path").Str, dir),
		// Junie is the parent of the shell that runs this, unless that shell has made way.
		Parents: []int{os.Getppid(), proc.Parent(os.Getppid())},
	}}
	if event == api.HookTool {
		call.Paths = changedBy(payload.Get("tool_name").Str, payload.Get("tool_input"))
	}
	return call, nil
}

func changedBy(tool string, input gjson.Result) (paths []string) {
	switch tool {
	case "Bash":
		return team.Written(input.Get("command").Str)
	case "Write", "Edit":
		// Junie does not document the input's keys.
		for _, path := range input.Get("[file_path,filePath,path]").Array() {
			paths = append(paths, path.Str)
		}
	case "apply_patch":
		for _, value := range input.ForEach {
			paths = append(paths, team.Patched(value.Str)...)
		}
	}
	return paths
}
