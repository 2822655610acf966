package faults

import (
	"archive/zip"
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"reins/agents/junie/files/filestest"
	"reins/e2e/harness"
	"reins/e2e/harness/world"
	"reins/internal/api"
	"reins/internal/transcript"
)

var writeFixture = flag.Bool("write-fixture", false, "keep a database of today's format in testdata, in place of any that is there")

// A fixture holds a database, and what some commands printed for it when it was new.
const fixtureDatabase, fixtureAnswers = "reins.db", "answers.json"

const schemaQuery = "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema"

func TestADatabaseOfEachFormatOpensWhole(t *testing.T) {
	t.Parallel()
	fresh := harness.Start(t)
	format := queryDatabase(t, fresh, "PRAGMA user_version")
	today := "testdata/format-" + format + ".zip"
	if *writeFixture {
		saveFixture(t, today)
	}
	require.FileExists(t, today, "run this test with -write-fixture")
	fixtures, err := filepath.Glob("testdata/format-*.zip")
	require.NoError(t, err)
	for _, path := range fixtures {
		fixture, err := zip.OpenReader(path)
		require.NoError(t, err)
		database, errDatabase := fs.ReadFile(fixture, fixtureDatabase)
		recorded, errAnswers := fs.ReadFile(fixture, fixtureAnswers)
		var answers map[string]any
		require.NoError(t, errors.Join(errDatabase, errAnswers, fixture.Close(), json.Unmarshal(recorded, &answers)))

		r := startOn(t, string(database))
		for command, answer := range answers {
			requireHolds(t, answer, harness.JSON[any](r, strings.Fields(command)...), path+": "+command)
		}
		require.Equal(t, "new", fullTab(r).Ask("say new"))
		require.Equal(t, queryDatabase(t, fresh, schemaQuery), queryDatabase(t, r, schemaQuery),
			"add a migration in place of changing one; before a format is released, -write-fixture will do")
		backups, _ := filepath.Glob(databasePath(r) + ".format-*.backup")
		require.Equal(t, path != today, len(backups) == 1)
	}
}

func startOn(t *testing.T, database string) *harness.Reins {
	r := harness.New(t)
	r.Write(databasePath(r), database)
	return r.Serve("--phone-addr", "127.0.0.1:0") // another test may have the port that its phone knows
}

// requireHolds lets a later Reins say more than was recorded, but nothing less or else.
func requireHolds(t *testing.T, recorded, got any, place string) {
	t.Helper()
	require.IsType(t, recorded, got, place)
	switch recorded := recorded.(type) {
	case map[string]any:
		for key, value := range recorded {
			requireHolds(t, value, got.(map[string]any)[key], place+" "+key)
		}
	case []any:
		require.Len(t, got, len(recorded), place)
		for i, value := range recorded {
			requireHolds(t, value, got.([]any)[i], fmt.Sprint(place, " ", i))
		}
	default:
		require.Equal(t, recorded, got, place)
	}
}

func saveFixture(t *testing.T, path string) {
	r := harness.Start(t)
	r.Run("config", "set", "agentRun.junie", "acp")
	phone := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}} //nolint:gosec // as past the browser's warning
	_, err := harness.FollowLink(t, phone, harness.JSON[api.Pairing](r, "pair").URL)
	require.NoError(t, err)
	closed, open := fullTab(r), r.NewTab("junie", "--level", "ask", "--model", "gpt-5.5")
	closed.Ask("think Looking\nedit README.md first => 1st\noutputs 1 100000\nsay Found the walrus 桌面", "--attach", "README.md")
	closed.Do("close")
	open.Send("run echo allowed\nask Which? | Red | Blue\nhang")
	open.Answer(transcript.Approval, "allow")
	open.Answer(transcript.Question, "Blue")
	open.Send("say queued", "--queue")
	open.Do("stop")
	open.WaitIdle()
	filestest.NewLog().Turn("1", "Find the narwhal", "Found").Usage("gpt-5", 1000, 10).Save(t, r.JunieHome, "imported", "From a terminal", r.Project)
	r.Run("history", "import")
	r.Quit()

	database, answers := r.Read(databasePath(r)), map[string]any{}
	later := startOn(t, database)
	for _, command := range []string{
		"tab list", "tab list --closed", "tab show " + closed.ID, "tab show " + open.ID, "devices list", "devices audit",
		"history search walrus", "history search narwhal",
	} {
		answers[command] = harness.JSON[any](later, strings.Fields(command)...)
		require.NotEmpty(t, answers[command], command)
	}
	recorded, err := json.MarshalIndent(answers, "", " ")
	require.NoError(t, err)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	require.NoError(t, archive.AddFS(fstest.MapFS{fixtureDatabase: {Data: []byte(database)}, fixtureAnswers: {Data: recorded}}))
	require.NoError(t, archive.Close())
	require.NoError(t, world.WriteFile(path, packed.String()))
}
