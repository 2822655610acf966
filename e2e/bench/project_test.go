package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/e2e/harness"
	"reins/e2e/standin/script"
	"reins/internal/transcript"
)

func fileName(i int) string { return fmt.Sprintf("part%d/folder%d/file%d.go", i/2000, i/20, i) }

// fillRepository commits so many files to the project.
func fillRepository(b *testing.B, r *harness.Reins, files int) {
	// Few distinct texts keep the set-up quick. Neither git status nor a checkpoint reads an unchanged file.
	for i := range files {
		r.Write(fileName(i), fmt.Sprintln("package", i%500))
	}
	git(b, r, "add", ".")
	// Git rereads every file that is as new as its index.
	time.Sleep(size(time.Second, 0))
	git(b, r, "-c", "gc.auto=0", "commit", "-qm", "Fill")
	git(b, r, "update-index", "--refresh", "--force-write-index")
}

func git(b *testing.B, r *harness.Reins, args ...string) {
	require.NoError(b, r.Command("git", args...).Run())
}

// measureCheckpoint times the wait that a user sees: from sending a message to the agent's first word.
func measureCheckpoint(b *testing.B) {
	r, write := release(b).Serve(), script.NewWriter(*seed)
	files := size(50_000, 100)
	fillRepository(b, r, files)
	tab := r.NewTab("junie")
	tab.Play("say started")

	var status, checkpoint []float64
	for range size(7, 1) {
		// Whatever follows a turn has time to end, as it has while a person types.
		time.Sleep(size(700*time.Millisecond, 0))
		for range 10 {
			r.Write(fileName(write.IntN(files)), write.Lines(100))
		}
		status = append(status, timed(1, func() { git(b, r, "status") })...)
		sent := time.Now()
		tab.Play("stamps 1")
		replies := tab.Show().Texts(transcript.Reply)
		var first int64
		_, err := fmt.Sscanf(replies[len(replies)-1], "w1@%d", &first)
		require.NoError(b, err)
		checkpoint = append(checkpoint, milliseconds(time.UnixMicro(first).Sub(sent)))
	}
	figures["Checkpoint of 50,000 files, against git status"] = percentile(checkpoint, 50) / percentile(status, 50)
}

var hookCommand = []string{"hook", "--tool", "junie", "--event", "PreToolUse"}

func editPayload(session, path string) string {
	return fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":%q,"tool_name":"Edit","tool_input":{"file_path":%q}}`+"\n", session, path)
}

// measureHook times the whole process for an edit that another agent's claim blocks, and for one that it lets pass.
func measureHook(b *testing.B) {
	r := release(b).Serve()
	r.Run("team", "init", "--dir", r.Project, "--tools", "junie")
	calls := 0
	figures["reins hook, p95"] = percentile(timed(size(200, 4), func() {
		result := r.Pipe(editPayload(fmt.Sprint("session-", calls%2), fmt.Sprint("file-", calls/2)), hookCommand...)
		require.Empty(b, result.Stderr)
		require.Equal(b, calls%2 == 1, strings.Contains(result.Stdout, "block"))
		calls++
	}), 95)
}
