package junie_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/e2e/harness"
	"reins/internal/transcript"
)

// The schema is that of the ACP SDK which e2e/agents/install brings. Forking is only in the unstable one.
const schemaPath = "reins-test/agents/node_modules/@agentclientprotocol/sdk/schema/v1/schema.unstable.json"

func TestEveryFrameThatReinsSendsFitsTheACPSchema(t *testing.T) {
	t.Parallel()
	r := harness.Start(t).Switch("LOGGED_OUT", "0")
	tab := r.NewTab("junie", "--model", "gpt-5.5")
	tab.Send("run touch a\nask Which? | Red | Blue\nrun touch b", "--attach", "README.md")
	tab.Answer(transcript.Approval, "allow")
	tab.Answer(transcript.Question, "Blue")
	tab.WaitItem(transcript.Approval, transcript.Pending)
	tab.Do("stop")
	tab.WaitIdle()
	r.Restart()
	r.Tab(tab.Do("fork")).Ask("hello")
	tab.Ask("hello")
	r.Run("logout", "junie")

	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	text := r.Read(filepath.Join(cache, schemaPath))
	var whole jsonschema.Schema
	require.NoError(t, json.Unmarshal([]byte(text), &whole))
	// The stand-in's own requests are not in its log, so a reply is told by its shape.
	types := map[string]string{"outcome": "RequestPermissionResponse", "action": "CreateElicitationResponse"}
	for name, definition := range gjson.Get(text, "$defs").ForEach {
		if definition.Get("x-side").Str == "agent" && !strings.HasSuffix(name.Str, "Response") {
			types[definition.Get("x-method").Str] = name.Str
		}
	}
	checked := map[string]*jsonschema.Resolved{}
	for _, record := range r.JunieLog("frame") {
		kind, value := record.Get("frame.method").Str, record.Get("frame.params")
		if kind == "" {
			kind, value = record.Get("frame.result|@keys|0").Str, record.Get("frame.result")
		}
		require.Contains(t, types, kind)
		if checked[kind] == nil {
			checked[kind], err = (&jsonschema.Schema{Ref: "#/$defs/" + types[kind], Defs: whole.Defs}).Resolve(nil)
			require.NoError(t, err)
		}
		require.NoError(t, checked[kind].Validate(value.Value()), record.Raw)
		require.Error(t, checked[kind].Validate("not a frame"))
	}
	for kind := range strings.FieldsSeq("initialize logout outcome action session/new session/load session/resume session/fork session/prompt session/cancel session/set_config_option") {
		require.Contains(t, checked, kind)
	}
}
