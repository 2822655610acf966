//go:build unix

package proc

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// family starts grandchildren that are each hard to find in another way, and prints their ids.
const family = `
sleep 1000 & echo $!
(perl -MPOSIX -e 'setsid; $|=1; print "$$\n"; sleep 1000' &)
env -i /usr/bin/perl -MPOSIX -e 'setsid; $SIG{TERM}="IGNORE"; $|=1; print "$$\n"; sleep 1000' &
`

func supervisor(t *testing.T, dir string) *Supervisor {
	s, err := NewSupervisor(dir)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func shell(t *testing.T, s *Supervisor, script string) *Process {
	p, err := s.Start(Command{Path: "sh", Args: []string{"-c", script}, Env: os.Environ()})
	require.NoError(t, err)
	return p
}

func readAll(t *testing.T, p *Process) string {
	out, err := io.ReadAll(p.Stdout)
	require.NoError(t, err)
	return string(out)
}

func readPids(t *testing.T, p *Process, n int) []int {
	pids := make([]int, n)
	for i := range pids {
		_, err := fmt.Fscanln(p.Stdout, &pids[i])
		require.NoError(t, err)
	}
	return pids
}

func requireGone(t *testing.T, pids []int) {
	for _, pid := range pids {
		_, alive := lookUp(pid)
		require.False(t, alive, "process %d survived", pid)
	}
}

func TestStopEndsTheWholeTree(t *testing.T) {
	dir := t.TempDir()
	p := shell(t, supervisor(t, dir), family+"read line")
	pids := readPids(t, p, 3)
	require.Eventually(t, func() bool { return p.Descendants() == 3 }, time.Minute, endPoll)
	p.Stop(time.Minute)
	requireGone(t, pids)
	notes, _ := os.ReadDir(dir)
	require.Empty(t, notes)
}

func TestALeaderThatIgnoresEverythingIsKilled(t *testing.T) {
	p := shell(t, supervisor(t, t.TempDir()), `trap "" TERM; echo $$; exec sleep 1000`)
	readPids(t, p, 1)
	p.Stop(0)
	_, signal := p.Exit()
	require.Equal(t, "killed", signal)
}

func TestOutputOutlivesALeaderThatExits(t *testing.T) {
	p := shell(t, supervisor(t, t.TempDir()), `sleep 1000 & echo $!; seq 100 >&2; echo last; exit 3`)
	code, _ := p.Exit()
	require.Equal(t, 3, code)
	requireGone(t, readPids(t, p, 1))
	require.Equal(t, "last\n", readAll(t, p))
	lines := strings.Split(p.StderrTail(), "\n")
	require.Len(t, lines, tailLines)
	require.Equal(t, "100", lines[tailLines-1])
}

func TestTheNextStartEndsWhatACrashLeft(t *testing.T) {
	dir := t.TempDir()
	p := shell(t, supervisor(t, dir), family+"wait")
	pids := append(readPids(t, p, 3), p.Pid())
	supervisor(t, dir)
	requireGone(t, pids)
}

func TestAReusedProcessIDIsLeftAlone(t *testing.T) {
	bystander := shell(t, supervisor(t, t.TempDir()), "read line")
	earlier := bystander.tree.leader
	earlier.Start--
	note, err := json.Marshal(treeNote{Leader: earlier, Boot: bootID()})
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, markPrefix+"OLD"), note, 0o600))
	supervisor(t, dir)
	_, alive := lookUp(bystander.Pid())
	require.True(t, alive)
}

func TestAwkwardAndMissingFolders(t *testing.T) {
	s, dir := supervisor(t, t.TempDir()), filepath.Join(t.TempDir(), "Work (old)", "桌面 é")
	_, err := s.Start(Command{Path: "pwd", Dir: dir, Env: os.Environ()})
	require.ErrorContains(t, err, "working folder")
	require.NoError(t, os.MkdirAll(dir, 0o700))
	p, err := s.Start(Command{Path: "pwd", Dir: dir, Env: os.Environ()})
	require.NoError(t, err)
	require.Contains(t, readAll(t, p), "Work (old)/桌面 é")
}
