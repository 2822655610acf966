package edit_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/project/edit"
	"reins/project/projecttest"
)

type files = projecttest.Files

func setKey(t *testing.T, f *projecttest.Fixture, name string, value any, path ...string) *edit.Plan {
	t.Helper()
	plan := edit.New(f.Setup())
	doc, err := plan.JSON(f.Path(name))
	require.NoError(t, err)
	require.NoError(t, doc.Set(value, path...))
	return plan
}

func TestAnEditKeepsTheModeAndTheLink(t *testing.T) {
	f := projecttest.New(t, files{"~/dotfiles/c.json": `{"a": 1}`})
	f.Link(".junie/config.json", "~/dotfiles/c.json")
	require.NoError(t, os.Chmod(f.Path("~/dotfiles/c.json"), 0o640))

	plan := f.Apply(setKey(t, f, ".junie/config.json", 2, "b"), nil)
	require.Contains(t, plan.Preview().Notes[0], "outside the project")
	require.Equal(t, `{"a": 1, "b": 2}`, f.Read("~/dotfiles/c.json"))
	_, err := os.Readlink(f.Path(".junie/config.json"))
	require.NoError(t, err)
	info, err := os.Stat(f.Path("~/dotfiles/c.json"))
	require.NoError(t, err)
	require.EqualValues(t, 0o640, info.Mode().Perm())
}

func TestLinksToOtherSortsOfFileAreRefused(t *testing.T) {
	f := projecttest.New(t, files{"~/.profile": "", "~/.junie/secure_credentials.json": "{}", "~/photos/a": "x"})
	f.Link("AGENTS.md", "~/.profile")
	f.Link(".junie/config.json", "~/.junie/secure_credentials.json")
	f.Link("tree", "~/")
	plan := edit.New(f.Setup())
	require.ErrorContains(t, plan.Text(f.Path("AGENTS.md"), func(string) string { return "x" }), "leads out of the project")
	_, err := plan.JSON(f.Path(".junie/config.json"))
	require.ErrorContains(t, err, "credentials")
	require.ErrorContains(t, plan.Mirror(f.Path("tree/photos"), nil), "is a link")
}

func TestAFileThatChangedMeanwhileIsLeftAlone(t *testing.T) {
	for name, before := range map[string]files{"changed": {"c.json": "{}"}, "created": nil} {
		t.Run(name, func(t *testing.T) {
			f := projecttest.New(t, before)
			plan := setKey(t, f, "c.json", 1, "a")
			preview, err := plan.Settle("")
			require.NoError(t, err)
			require.False(t, preview.Applied)

			f.Write(files{"c.json": `{"theirs": 1}`})
			require.ErrorContains(t, plan.Apply(), "changed meanwhile")
			_, err = setKey(t, f, "c.json", 1, "a").Settle(preview.Digest)
			require.ErrorContains(t, err, "changed meanwhile")
			require.Equal(t, `{"theirs": 1}`, f.Read("c.json"))
		})
	}
}

func TestAFailedWriteUndoesTheOthers(t *testing.T) {
	f := projecttest.New(t, files{"c.json": "{}"})
	plan := setKey(t, f, "c.json", 1, "a")
	require.NoError(t, plan.Mirror(f.Path("tree"), edit.Tree{"a": {Data: []byte("x")}, "a/b": {Data: []byte("y")}}))
	require.ErrorContains(t, plan.Apply(), "undone")
	require.Equal(t, "{}", f.Read("c.json"))
	require.NoDirExists(t, f.Path("tree"))
}

func TestAMirrorSwapsFilesAndFolders(t *testing.T) {
	f := projecttest.New(t, files{"tree/a": "x", "tree/b/c": "y"})
	plan := edit.New(f.Setup())
	f.Apply(plan, plan.Mirror(f.Path("tree"), edit.Tree{"a/c": {Data: []byte("1")}, "b": {Data: []byte("2")}}))
	require.Equal(t, "12", f.Read("tree/a/c")+f.Read("tree/b"))
}

func TestDiffsShowThatASecretChangedButNoSecret(t *testing.T) {
	f := projecttest.New(t, files{"c.json": "{\n  // \"apiKey\": \"hunter1\",\n  \"byok\": {\"a\": \"hunter2\"},\n  \"env\": {\"X\": \"hunter3\"}\n}"})
	preview := setKey(t, f, "c.json", "hunter4", "env", "X").Preview()
	require.Equal(t, 1, preview.Diffs[0].Added)
	shown, err := json.Marshal(preview)
	require.NoError(t, err)
	require.Contains(t, string(shown), "apiKey")
	require.NotContains(t, string(shown), "hunter")
}

func TestATreeCannotReachOutOfItsFolder(t *testing.T) {
	f := projecttest.New(t, files{"~/key": "private", "ext/a": "x"})
	f.Link("ext/b", "~/key")
	_, err := edit.ReadTree(f.Dir, f.Path("ext"), nil)
	require.ErrorContains(t, err, "escapes")
}
