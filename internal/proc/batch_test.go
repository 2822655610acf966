package proc

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWindowsPassesOverFilesThatCannotRun(t *testing.T) {
	dir := t.TempDir()
	agent := filepath.Join(dir, "agent")
	require.NoError(t, os.WriteFile(agent, []byte("#!/bin/sh\n"), 0o700))
	require.NoError(t, os.WriteFile(agent+".exe", nil, 0o700))
	_, ok := windowsProgram(agent)
	require.False(t, ok)

	require.NoError(t, os.WriteFile(agent+".cmd", []byte("@node agent.js %*"), 0o700))
	found, _ := windowsProgram(agent)
	require.Equal(t, agent+".cmd", found)

	require.NoError(t, os.WriteFile(agent+".exe", []byte("MZ..."), 0o700))
	found, _ = windowsProgram(agent)
	require.Equal(t, agent+".exe", found)
}

func TestBatchArgumentsAreQuotedOrRefused(t *testing.T) {
	const script = `C:\A B (x)\agent.cmd`
	line, err := batchCommandLine(script, []string{"a&b", "", `C:\dir\`})
	require.NoError(t, err)
	require.Equal(t, `cmd.exe /d /v:off /s /c ""C:\A B (x)\agent.cmd" "a&b" "" "C:\dir\\""`, line)

	for _, arg := range []string{"%PATH%", `a"&calc`, "a\nb"} {
		_, err := batchCommandLine(script, []string{arg})
		require.ErrorContains(t, err, "is a batch file")
	}
}
