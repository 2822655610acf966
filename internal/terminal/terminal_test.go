//go:build unix

package terminal

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reins/internal/api"
	"reins/internal/proc"
	"reins/internal/secret"
)

func until(t *testing.T, terminal *Terminal, text string) api.TerminalOutput {
	require.Eventually(t, func() bool { return strings.Contains(string(terminal.Since(0).Data), text) }, time.Minute, 10*time.Millisecond, text)
	return terminal.Since(0)
}

func TestAShellIsSharedResizedResumedAndEnded(t *testing.T) {
	supervisor, err := proc.NewSupervisor(t.TempDir())
	require.NoError(t, err)
	defer supervisor.Close()
	supervisor.Secrets.Add("planted-key")
	set, shell := NewSet(supervisor), proc.Command{Path: "sh", Env: os.Environ()}
	first, err := set.Open("tab", shell)
	require.NoError(t, err)
	again, _ := set.Open("tab", shell)
	require.Same(t, first, again)

	require.NoError(t, first.Send(api.TerminalInput{Cols: 51, Rows: 17, Text: "stty size; stty -echo; printf '%sf planted''-k' hal; read rest; echo $rest\r"}))
	until(t, first, "17 51")
	until(t, first, "half ")
	require.NoError(t, first.Send(api.TerminalInput{Text: "ey\r"}))
	offset := until(t, first, secret.Masked).Offset

	require.NoError(t, first.Send(api.TerminalInput{Text: "echo $((6*7))\r"}))
	until(t, first, "42")
	resumed := first.Since(offset)
	require.False(t, resumed.Reset)
	require.NotContains(t, string(resumed.Data), "17 51")

	require.NoError(t, first.Send(api.TerminalInput{Text: "seq 200000; sleep 1000\r"}))
	until(t, first, "199999")
	late := first.Since(offset)
	require.True(t, late.Reset)
	require.Len(t, late.Data, scrollback)

	set.Close("tab")
	require.Zero(t, first.Descendants())
	require.Eventually(t, func() bool { return first.Since(0).Ended }, time.Minute, 10*time.Millisecond)
	_, err = set.Find(first.ID)
	require.ErrorContains(t, err, "ended")
}
