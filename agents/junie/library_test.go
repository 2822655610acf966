package junie_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/agents/junie"
	"reins/agents/junie/files"
	"reins/agents/junie/files/filestest"
	"reins/internal/proc"
)

func TestASessionMissingFromTheIndexIsDescribedByItsLog(t *testing.T) {
	home := t.TempDir()
	log := filestest.NewLog().Prompt("1", "Hello").Event("CurrentDirectoryUpdatedEvent", filestest.Fields{"currentDirectory": "/project"}).
		Event("AgentTaskNameUpdatedEvent", filestest.Fields{"name": "First name"})
	for range 3 { // it is renamed some chunks later
		log.Command("step", "make", strings.Repeat("line\n", 200_000))
	}
	log.Top("SessionTitleSetEvent", filestest.Fields{"name": "Greeting"})
	filestest.Write(t, files.LogPath(home, "lost"), log.String())

	sessions, err := new(junie.Agent).Sessions(t.Context(), agents.Launch{Env: proc.Env{"JUNIE_HOME=" + home}})
	require.NoError(t, err)
	require.Len(t, sessions, 1)
	require.Equal(t, "Greeting", sessions[0].Title)
	require.Equal(t, "/project", sessions[0].Dir)
}
