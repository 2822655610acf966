package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/textfile"
)

func TestReadTellsMissingFromEmpty(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	data, err := textfile.Read(path)
	require.NoError(t, err)
	require.Nil(t, data)

	require.NoError(t, os.WriteFile(path, nil, 0o600))
	data, err = textfile.Read(path)
	require.NoError(t, err)
	require.NotNil(t, data)
}

func TestReadRefusesWhatItCouldNotWriteBack(t *testing.T) {
	for content, want := range map[string]string{
		"caf\xe9":                               "save it as UTF-8",
		"a\x00b\x00":                            "save it as UTF-8",
		strings.Repeat("a", textfile.MaxSize+1): "larger than 2 MiB",
	} {
		path := filepath.Join(t.TempDir(), "a.md")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := textfile.Read(path)
		require.ErrorContains(t, err, want)
	}
	_, err := textfile.Read(t.TempDir())
	require.ErrorContains(t, err, "not a regular file")
}

func TestLikeUndoesClean(t *testing.T) {
	saved := []byte(textfile.BOM + "a\r\nb\r\n")
	require.Equal(t, "a\nb\n", textfile.Clean(saved))
	require.Equal(t, saved, textfile.Like(saved, "a\nb\n"))
}
