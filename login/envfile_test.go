package login

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/proc"
)

func fileOf(t *testing.T, text string) envFile {
	path := filepath.Join(t.TempDir(), "reins.env")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return envFile(path)
}

func TestTheFileAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		"KEY=value", "\uFEFFKEY=value\r\n", "# note\n\nexport KEY='value' # why\n", "KEY = \"value\"\rOTHER=\r", "KEY=old\nKEY=value  \n\n",
	} {
		env, err := fileOf(t, text).read(nil)
		require.NoError(t, err, text)
		require.Equal(t, "value", env.Get("KEY"), text)
	}
	env, err := fileOf(t, "PATH=$PATH:$HOME/bin").read(proc.Env{"PATH=/bin", "HOME=/home/me"})
	require.NoError(t, err)
	require.Equal(t, proc.Env{"PATH=/bin:/home/me/bin"}, env)
}

func TestABadLineIsNamedButNeverQuoted(t *testing.T) {
	for _, line := range []string{"sk-secret-value", "sksecretvalue", "KEY=\"sk-secret-value"} {
		file := fileOf(t, "A=1\n"+line+"\nB=secret")
		_, err := file.read(nil)
		require.ErrorContains(t, err, "line 2 of")
		require.NotContains(t, err.Error(), "secret")
		require.Equal(t, err, file.write("C", "3"))
	}
}

func TestWritingKeepsTheOtherLinesAndMakesTheFilePrivate(t *testing.T) {
	file := fileOf(t, "# mine\r\nexport KEY=old\r\nKEY_2=kept")
	require.NoError(t, file.write("KEY", "new$HOME#"))
	env, err := file.read(nil)
	require.NoError(t, err)
	require.Equal(t, "new$HOME#", env.Get("KEY"))
	if info, _ := os.Stat(string(file)); runtime.GOOS != "windows" {
		require.Equal(t, os.FileMode(0o600), info.Mode())
	}
	require.NoError(t, file.write("KEY", ""))
	text, _ := os.ReadFile(string(file))
	require.Equal(t, "# mine\r\nKEY_2=kept\r\n", string(text))
}
