package opencode

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"reins/agents"
	"reins/internal/proc"
)

// sessionsQuery names its columns as agents.PastSession does.
const sessionsQuery = `SELECT 'opencode' AS agent, id AS sessionId, title, directory AS dir, time_updated AS updatedAt FROM session ` +
	`WHERE parent_id IS NULL AND time_archived IS NULL ORDER BY time_updated DESC LIMIT 1000`

// listSessions asks OpenCode's database. Over ACP it lists one project at a time, and loads that project's plugins to do so.
func listSessions(ctx context.Context, launch agents.Launch) (sessions []agents.PastSession, err error) {
	process, err := launch.Supervisor.Start(proc.Command{
		Path: launch.Path, Args: []string{"db", sessionsQuery, "--format", "json", "--pure"}, Dir: launch.Dir, Env: launch.Env,
	})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	output, _ := io.ReadAll(process.Stdout) // It ends only at EOF.
	if process.Stop(0); json.Unmarshal(output, &sessions) != nil {
		return nil, fmt.Errorf("OpenCode did not list its sessions: %s", process.StderrTail())
	}
	return sessions, nil
}
