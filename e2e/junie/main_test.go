// Package junie_test checks each Junie behaviour through the real binary, against the stand-in.
package junie_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"reins/e2e/harness"
	"reins/internal/api"
	"reins/internal/transcript"
)

func TestMain(m *testing.M) { harness.Main(m) }

// detail returns what a tab's own screen is sent.
func detail(t *testing.T, r *harness.Reins, tab *harness.Tab) api.TabDetail {
	t.Helper()
	for event, err := range r.API().Events(t.Context(), api.Subscription{Tab: tab.ID}) {
		require.NoError(t, err)
		return *event.Detail
	}
	return api.TabDetail{}
}

func post(t *testing.T, r *harness.Reins, tab *harness.Tab, below ...string) {
	t.Helper()
	require.NoError(t, r.API().Do(t.Context(), http.MethodPost, api.TabPath(tab.ID, below...), nil))
}

func settingsFile(r *harness.Reins) string { return filepath.Join(r.JunieHome, "settings.json") }

func savedBrave(r *harness.Reins) string {
	data, _ := os.ReadFile(settingsFile(r))
	return gjson.GetBytes(data, "braveMode").Str
}

func lastError(tab *harness.Tab) transcript.Item {
	return tab.WaitItem(transcript.Error, transcript.Failed)
}

// prompts returns the text of each prompt that reached a full session.
func prompts(r *harness.Reins) (texts []string) {
	for _, frame := range r.JunieFrames("session/prompt") {
		texts = append(texts, frame.Get("params.prompt.0.text").Str)
	}
	return texts
}
