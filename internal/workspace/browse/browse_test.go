//go:build unix

package browse_test

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/fault"
	"reins/internal/workspace/browse"
	"reins/internal/workspace/git/gittest"
)

func TestNothingLeadsOutside(t *testing.T) {
	p := gittest.New(t, nil)
	p.Write(gittest.Files{"sub/a": "inside", "../secret": "outside"})
	for link, target := range map[string]string{"up": "..", "link": "../secret", "whole": p.File("../secret"), "alias": p.File("sub/a")} {
		require.NoError(t, os.Symlink(target, p.File(link)))
	}
	for _, name := range []string{"..", "../secret", "sub/../../secret", p.File("../secret"), "up", "up/secret", "up/missing", "link", "whole"} {
		_, err := browse.View(p.Dir, name)
		require.Equal(t, http.StatusForbidden, fault.Status(err), name)
		_, err = browse.OpenFile(p.Dir, name)
		require.Equal(t, http.StatusForbidden, fault.Status(err), name)
	}
	view, err := browse.View(p.Dir, "")
	require.NoError(t, err)
	require.Equal(t, []browse.FileEntry{{Name: "sub", Folder: true}, {Name: "alias", Size: 6}, {Name: "link"}, {Name: "up"}, {Name: "whole"}}, view.Entries)
}

func TestContentDecidesHowAFileShows(t *testing.T) {
	p := gittest.New(t, nil)
	for content, want := range map[string][2]string{
		"":                               {"text", ""},
		"\ufeffé":                        {"text", "é"},
		"\xff\xfeh\x00i\x00":             {"text", "hi"},
		"BMW cars":                       {"text", "BMW cars"},
		"<svg onload='x'/>":              {"text", "<svg onload='x'/>"},
		"\x89PNG\r\n\x1a\n\x00\x00\x00r": {"image", ""},
		"\x7fELF\x00":                    {"binary", ""},
	} {
		p.Write(gittest.Files{"file.png": content})
		view, err := browse.View(p.Dir, "file.png")
		require.NoError(t, err)
		require.Equal(t, want, [2]string{view.Kind, view.Text}, "%q", content)
	}
}

func TestLargeAndEndlessFiles(t *testing.T) {
	p := gittest.New(t, nil)
	p.Write(gittest.Files{"log": strings.Repeat("line\n", 1<<20)})
	view, err := browse.View(p.Dir, "log")
	require.NoError(t, err)
	require.True(t, view.Truncated)
	require.Less(t, len(view.Text), 1<<20)

	require.NoError(t, syscall.Mkfifo(p.File("pipe"), 0o600))
	_, err = browse.View(p.Dir, "pipe")
	require.ErrorContains(t, err, "cannot be shown")
}
