//go:build unix

package checkpoint

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/internal/store"
	"reins/internal/transcript"
	"reins/internal/workspace"
	"reins/internal/workspace/git/gittest"
	"reins/internal/workspace/snapshot"
)

type files = gittest.Files

// bench is a project with tabs whose turns a test plays by hand.
type bench struct {
	gittest.Project
	*Store
	t   *testing.T
	seq int64
}

func newBench(t *testing.T, committed files) *bench {
	t.Helper()
	db, err := store.Open(filepath.Join(t.TempDir(), "reins.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return &bench{Project: gittest.New(t, committed), Store: NewStore(db, func(string) error { return nil }), t: t}
}

func (b *bench) add(tab string, item transcript.Item) transcript.Item {
	b.seq++
	item.ID, item.Seq, item.At, item.Status = fmt.Sprint("item", b.seq), b.seq, store.Millis(), transcript.Done
	batch := transcript.Batch{Conversation: transcript.Conversation{ID: tab, State: []byte("{}")}, Items: []transcript.Item{item}}
	require.NoError(b.t, b.db.Write(b.t.Context(), func(tx *sql.Tx) error { return batch.Save(b.t.Context(), tx) }))
	return item
}

func (b *bench) begin(tab string) transcript.Item {
	message := b.add(tab, transcript.Item{Kind: transcript.User})
	require.NoError(b.t, b.Begin(b.t.Context(), tab, b.Dir, message))
	return message
}

// edit changes a file the way an agent's edit tool does, which names it.
func (b *bench) edit(tab, name, content string) {
	b.Write(files{name: content})
	b.add(tab, transcript.Item{Kind: transcript.Tool, Action: transcript.Edit, Diffs: []workspace.Diff{{Path: b.File(name)}}})
}

func (b *bench) finish(tab string) { require.NoError(b.t, b.End(b.t.Context(), tab, b.Dir)) }

// play is a whole turn whose tools name no files.
func (b *bench) play(tab string, written files) transcript.Item {
	message := b.begin(tab)
	b.Write(written)
	b.finish(tab)
	return message
}

func (b *bench) rewind(message transcript.Item) (Restored, map[string]string) {
	const tab = "tab"
	plan, err := b.PlanRewind(b.t.Context(), tab, b.Folder, message)
	require.NoError(b.t, err)
	done, err := b.Restore(b.t.Context(), tab, b.Folder, Rewind, plan.From, plan.To, snapshot.Paths(plan.Files))
	require.NoError(b.t, err)
	_, err = b.Rewound(b.t.Context(), tab, b.Path(), message, done.Undo, nil)
	require.NoError(b.t, err)
	left := map[string]string{}
	for _, file := range plan.Left {
		left[file.Path] = file.Reason
	}
	return done, left
}

func TestRewindTakesBackTurnsAndCanBeUndone(t *testing.T) {
	b := newBench(t, files{"a": "0", "mine": "0"})
	b.Write(files{"mine": "staged"})
	b.Git("add", "mine")
	b.Write(files{"mine": "uncommitted"})
	first := b.play("tab", files{"a": "1"})
	second := b.play("tab", files{"a": "2", "mine": "2", "new/b": "2"})
	b.play("tab", files{"a": "3"})

	done, left := b.rewind(second)
	require.Empty(t, left)
	b.Holds(files{"a": "1", "mine": "uncommitted", "new/b": gittest.Gone})
	require.Equal(t, "staged", b.Git("show", ":mine"))

	b.Git("gc", "--quiet", "--prune=now")
	_, err := b.Undo(t.Context(), "tab", b.Folder, done.Undo)
	require.NoError(t, err)
	b.Holds(files{"a": "3", "mine": "2", "new/b": "2"})
	_, err = b.Undo(t.Context(), "tab", b.Folder, done.Undo)
	require.ErrorContains(t, err, "undone already")

	_, left = b.rewind(first)
	require.Contains(t, left, "a", "bringing the files back was the user's own change")
}

func TestRewindLeavesWhatOthersChangedSince(t *testing.T) {
	b := newBench(t, files{"a": "0"})
	first := b.play("tab", files{"a": "1", "between": "1", "after": "1", "rival": "1"})
	b.Write(files{"between": "user"})
	b.play("tab", files{"between": "2"})
	b.Write(files{"after": "user", "new": "user"})
	b.play("other", files{"rival": "other"})

	done, left := b.rewind(first)
	require.Equal(t, []string{"a"}, done.Paths)
	require.Len(t, left, 4)
	b.Holds(files{"a": "0", "between": "2", "after": "user", "new": "user", "rival": "other"})
}

func TestOverlappingTurnsAreToldApart(t *testing.T) {
	for _, rivalEnds := range []bool{true, false} {
		b := newBench(t, files{"a": "0"})
		message := b.begin("tab")
		b.Write(files{"early": "x"})
		b.begin("other")
		b.edit("tab", "ours", "x")
		b.edit("other", "theirs", "x")
		b.edit("tab", "both", "x")
		b.edit("other", "both", "y")
		b.Write(files{"nobody's": "x", "by-command": "x"})
		b.add("tab", transcript.Item{Kind: transcript.Tool, Command: "echo x > by-command"})
		b.add("other", transcript.Item{Kind: transcript.Tool, Command: "make"})
		if rivalEnds {
			b.finish("other")
		}
		b.finish("tab")

		now, err := snapshot.Take(t.Context(), b.Folder)
		require.NoError(t, err)
		last, err := b.LastTurn(t.Context(), "tab", b.Folder, now)
		require.NoError(t, err)
		require.Equal(t, []LeftFile{{"theirs", otherTab.reason()}}, last.Left)
		require.Contains(t, last.Note, "2 of these files")

		done, left := b.rewind(message)
		require.Equal(t, []string{"by-command", "early", "ours"}, done.Paths)
		require.Equal(t, map[string]string{"theirs": otherTab.reason(), "both": shared.reason(), "nobody's": unsure.reason()}, left)
	}
}

func TestTheUsersEditDuringATurnOfEditsStays(t *testing.T) {
	b := newBench(t, files{"a": "0", "mine": "0"})
	message := b.begin("tab")
	b.add("tab", transcript.Item{Kind: transcript.Tool, Command: "cat a"})
	b.edit("tab", "a", "1")
	b.Write(files{"mine": "user"})
	b.finish("tab")

	_, left := b.rewind(message)
	require.Equal(t, map[string]string{"mine": meanwhile.reason()}, left)
	b.Holds(files{"a": "0", "mine": "user"})
}

func TestAfterACrashOnlyNamedFilesGoBack(t *testing.T) {
	b := newBench(t, files{"a": "0"})
	message := b.begin("tab")
	b.edit("tab", "a", "1")
	b.add("tab", transcript.Item{Kind: transcript.Tool, Command: "make"})
	b.Store = NewStore(b.db, b.flush)
	b.Write(files{"mine": "user"})

	b.rewind(message)
	b.Holds(files{"a": "0", "mine": "user"})
}

func TestAChangedIgnoreRuleLosesNoFile(t *testing.T) {
	b := newBench(t, files{".gitignore": ".env\n"})
	b.Write(files{".env": "KEY", "notes": "0"})
	message := b.play("tab", files{".gitignore": "notes\n", "notes": "1"})

	_, left := b.rewind(message)
	require.Equal(t, map[string]string{".env": notCovered, "notes": notCovered}, left)
	b.Holds(files{".gitignore": ".env\n", ".env": "KEY", "notes": "1"})
}

func TestUndoStaysOnOfferWhileAFileIsInTheWay(t *testing.T) {
	b := newBench(t, files{"a": "0"})
	done, _ := b.rewind(b.play("tab", files{"a": "1"}))
	b.Write(files{"a": "user"})
	undone, err := b.Undo(t.Context(), "tab", b.Folder, done.Undo)
	require.NoError(t, err)
	require.Len(t, undone.Left, 1)
	b.Holds(files{"a": "user"})

	b.Write(files{"a": "0"})
	_, err = b.Undo(t.Context(), "tab", b.Folder, done.Undo)
	require.NoError(t, err)
	b.Holds(files{"a": "1"})
}

func TestOldCheckpointsArePruned(t *testing.T) {
	b := newBench(t, files{"a": "0"})
	b.play("closed", files{"a": "1"})
	b.play("tab", files{"a": "2"})
	require.NoError(t, b.db.Exec(t.Context(), "UPDATE checkpoints SET began = began - ? WHERE tab = 'closed'", maxAge.Milliseconds()+1))
	for range maxPerTab {
		require.NoError(t, b.db.Exec(t.Context(), `INSERT INTO checkpoints (tab, item, seq, dir, began, before, head, problem, omitted)
			VALUES ('tab', '', 0, ?, ?, '', '', 'filler', '[]')`, b.Dir, store.Millis()))
	}
	b.play("tab", files{"a": "3"})

	kept, err := b.turns(t.Context(), "true")
	require.NoError(t, err)
	require.Len(t, kept, maxPerTab)
	var versions []string
	for ref := range strings.FieldsSeq(b.Git("for-each-ref", "--format=%(refname)", "refs/reins")) {
		versions = append(versions, b.Git("show", ref+":a"))
	}
	require.ElementsMatch(t, []string{"2", "3"}, versions)
}
