//go:build unix

package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func bashHome(t *testing.T, rc string) Env {
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".bashrc"), []byte(rc), 0o600))
	return Env{"HOME=" + home, "SHELL=/bin/bash", "PATH=/usr/bin:/bin", "MINE=own"}
}

func TestAgentAndInterpreterComeFromANoisyRCFile(t *testing.T) {
	own := bashHome(t, "printf welcome; read -p 'Update? ' answer; export PATH=$HOME/tools:$PATH MINE=rc LINES2='a\nb'")
	tools := filepath.Join(own.Get("HOME"), "tools")
	require.NoError(t, os.Mkdir(tools, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(tools, "agent"), []byte("#!/usr/bin/env mynode\n"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(tools, "mynode"), []byte("#!/bin/sh\necho ran\n"), 0o700))

	env := completeFromShell(own, time.Minute)
	require.Equal(t, "own", env.Get("MINE"))
	require.Equal(t, "a\nb", env.Get("LINES2"))
	require.Regexp(t, "^/usr/bin:/bin:", env.Get("PATH"))
	p, err := supervisor(t, t.TempDir()).Start(Command{Path: "agent", Env: env})
	require.NoError(t, err)
	require.Equal(t, "ran\n", readAll(t, p))
}

func TestAnRCFileThatNeverEndsIsGivenUp(t *testing.T) {
	own := bashHome(t, "sleep 1000")
	require.Equal(t, "own", completeFromShell(own, 300*time.Millisecond).Get("MINE"))
}

func TestLookPathSkipsWhatCannotRun(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(first, "agent"), nil, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(second, "agent"), nil, 0o700))
	found, err := Env{"PATH=" + first + ":" + second}.LookPath("agent")
	require.NoError(t, err)
	require.Equal(t, filepath.Join(second, "agent"), found)

	t.Chdir(second)
	_, err = Env{"PATH=.:"}.LookPath("agent")
	require.ErrorIs(t, err, exec.ErrNotFound)
}
