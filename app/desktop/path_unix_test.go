//go:build !windows

package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheCommandLinkFollowsTheProgramButNeverReplacesAFile(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	link := filepath.Join(home, ".local", "bin", "reins")
	for _, program := range []string{"/old place/reins", "/new place/reins"} {
		advice, err := linkCommand(program)
		require.NoError(t, err)
		require.Contains(t, advice, "reins")
		target, err := os.Readlink(link)
		require.NoError(t, err)
		require.Equal(t, program, target)
	}
	require.NoError(t, os.Remove(link))
	require.NoError(t, os.WriteFile(link, []byte("the user's own"), 0o600))
	_, err := linkCommand("/new place/reins")
	require.ErrorContains(t, err, "file exists")
}
