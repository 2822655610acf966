package card_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reins/agents"
	"reins/e2e/harness"
	"reins/e2e/standin/model"
	"reins/internal/api"
	"reins/internal/transcript"
)

// realAgent is what the suite must know of an agent in advance. The rest it asks Reins.
type realAgent struct {
	id string
	// model is another one to change to, and sent is how that reads in a request to the model.
	model, sent string
	// reviewsPlans is set if the agent asks before it builds a plan.
	reviewsPlans bool
}

// conformance is one real agent behind one Reins.
type conformance struct {
	*harness.Reins
	realAgent
	t *testing.T
}

// TestConformance holds each real agent to the same promises, against the scripted model.
func TestConformance(t *testing.T) {
	t.Parallel()
	for _, agent := range []realAgent{
		{id: "copilot", model: "m2", sent: `"model":"m2"`},
		{id: "claude", model: "haiku", sent: `"model":"claude-haiku`, reviewsPlans: true},
		{id: "codex", model: "gpt-6.1-terra", sent: `"model":"gpt-6.1-terra"`, reviewsPlans: true},
		{id: "opencode", model: "m2", sent: `"model":"m2"`},
		{id: "gemini", model: "gemini-3.8-flash", sent: "models/gemini-3.8-flash", reviewsPlans: true},
	} {
		for name, check := range map[string]func(conformance){
			"talk": conformance.talk, "levels": conformance.levels, "interrupt": conformance.interrupt,
			"progress": conformance.progress, "adopt": conformance.adopt, "login": conformance.login,
		} {
			t.Run(agent.id+"/"+name, func(t *testing.T) {
				t.Parallel()
				check(conformance{harness.New(t, agent.id), agent, t})
			})
		}
	}
}

// talk covers a reply, an image, resuming, compacting, changing the model and a lost session.
func (c conformance) talk() {
	if c.id == "copilot" {
		c.giveCopilotModels()
	}
	tab := c.Serve().NewTab(c.id)
	require.Equal(c.t, "Hello there.", tab.Ask("Remember PINEAPPLE.\nthink Pondering.\nsay Hello there."))
	shown := tab.Show()
	require.Equal(c.t, []string{"Pondering."}, shown.Texts(transcript.Thought))
	require.Positive(c.t, shown.Tab.Context.Size)

	var picture bytes.Buffer
	require.NoError(c.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 32, 32))))
	c.Write("picture.png", picture.String())
	tab.Ask("say Seen.", "--attach", c.Path("picture.png"))
	require.True(c.t, c.modelGot(base64.StdEncoding.EncodeToString(picture.Bytes()[:9])), "the image reached the model")

	c.Restart()
	before := len(tab.Show().Items)
	require.Contains(c.t, tab.Ask("recall"), "PINEAPPLE")
	require.Len(c.t, tab.Show().Items, before+2, "resuming adds no notice and replays nothing")

	tab.Ask("/compact")
	require.Empty(c.t, tab.Show().Of(transcript.Error))
	require.Contains(c.t, strings.ToLower(strings.Join(tab.Show().Texts(transcript.Notice), " ")), "compact")
	require.Equal(c.t, "Still here.", tab.Ask("say Still here."))

	require.False(c.t, c.modelGot(c.sent))
	tab.Do("set", "--model", c.model)
	tab.Ask("say Changed.")
	require.True(c.t, c.modelGot(c.sent), "the model changed")

	c.Quit()
	sessions := map[string]string{
		"copilot": ".copilot/session-state", "claude": ".claude/projects", "codex": ".codex/s[et]*", "opencode": ".local/share/opencode", "gemini": ".gemini/tmp",
	}
	stores, _ := filepath.Glob(filepath.Join(c.Home, sessions[c.id]))
	for _, store := range stores {
		require.NoError(c.t, os.RemoveAll(store))
	}
	c.Restart()
	tab.Ask("say Anew.")
	require.True(c.t, c.modelGot("Assistant: Still here."), "a new session has the transcript")
	require.Contains(c.t, fmt.Sprint(tab.Show().Texts(transcript.Notice)), "no longer has this session")
}

// adopt covers forking, and taking up a session that Reins has never seen.
func (c conformance) adopt() {
	tab := c.Serve().NewTab(c.id)
	tab.Ask("Remember PINEAPPLE.\nsay Noted.")
	past, err := api.Call[[]agents.PastSession](c.t.Context(), c.API(), http.MethodGet, "/api/sessions?agent="+c.id, nil)
	require.NoError(c.t, err)
	checkDocumented(c.t, c.status(), c.reviewsPlans, len(past) > 0)
	if c.status().Offer.Fork {
		require.Contains(c.t, c.Tab(tab.Do("fork")).Ask("Only in the fork.\nrecall"), "PINEAPPLE")
	}
	if len(past) > 0 {
		c.adoptElsewhere(past[0].SessionID)
	}
}

func (c conformance) adoptElsewhere(session string) {
	c.Quit()
	require.NoError(c.t, os.RemoveAll(c.Data))
	adopted := c.Tab(c.Serve().Run("tab", "adopt", c.id, session, "--trust"))
	require.Equal(c.t, []string{"Noted."}, adopted.Show().Texts(transcript.Reply))
	recalled := adopted.Ask("recall")
	require.Contains(c.t, recalled, "PINEAPPLE")
	require.NotContains(c.t, recalled, "Only in the fork")
}

// progress covers a command that fails, the list of steps, a refused key, a question and the quota, where the agent has them.
func (c conformance) progress() {
	tab := c.Serve().NewTab(c.id, "--level", "full")
	tab.Ask("run echo bad; exit 3")
	command := tab.Show().Of(transcript.Tool)[0]
	require.Equal(c.t, "bad", strings.TrimSpace(command.Output))
	if c.id != "gemini" { // It does not say.
		require.Equal(c.t, new(3), command.ExitCode)
	}

	tab.Do("set", "--level", "ask")
	tab.Ask("steps [x] Read | [>] Change | Test")
	detail := c.detail(tab)
	if c.id != "copilot" && c.id != "gemini" { // They send no entries.
		require.Equal(c.t, []agents.Step{{Text: "Read", Status: "done"}, {Text: "Change", Status: "running"}, {Text: "Test", Status: "pending"}}, detail.Steps)
	}
	if c.id == "codex" { // Claude reports a quota only with a subscription.
		require.Contains(c.t, fmt.Sprint(detail.Meters), "42% used")
	}

	refused := c.NewTab(c.id)
	refused.AskFails("error 401 The key is wrong.")
	failure := refused.WaitItem(transcript.Error, transcript.Failed)
	if c.id == "opencode" { // It passes on the words, without the status.
		require.Contains(c.t, failure.Text, "The key is wrong.")
	} else {
		require.Equal(c.t, transcript.LogIn, failure.Remedy, failure.Text)
	}

	if c.id == "claude" || c.id == "codex" {
		tab.Do("set", "--plan") // Codex asks only in Plan.
		tab.Send("ask Which colour? | Crimson | Teal")
		require.Equal(c.t, "Teal", tab.Answer(transcript.Question, "Teal").Fields[0].Options[1].Label)
		require.Equal(c.t, "Teal", tab.WaitIdle().Of(transcript.Question)[0].Answer)
	}
}

func (c conformance) detail(tab *harness.Tab) *api.TabDetail {
	for event, err := range c.API().Events(c.t.Context(), api.Subscription{Tab: tab.ID}) {
		require.NoError(c.t, err)
		return event.Detail
	}
	return nil
}

// login covers an agent with no login, and then with a key that Reins keeps.
func (c conformance) login() {
	for name := range model.SetupFor("").Keys {
		delete(c.Env, name)
	}
	address := strings.TrimSuffix(c.Env["ANTHROPIC_BASE_URL"], "/claude")
	// Without its scripted provider an agent may turn to its maker's hosts; this keeps that on loopback.
	c.Env["HTTPS_PROXY"], c.Env["NO_PROXY"] = address, "127.0.0.1,localhost"
	switch c.id { // With a provider of the user's own, these two need no login.
	case "copilot":
		delete(c.Env, "COPILOT_PROVIDER_BASE_URL")
		delete(c.Env, "COPILOT_OFFLINE")
	case "codex":
		c.Env["OPENAI_BASE_URL"] = address + "/codex/v1"
		config := c.Home + "/.codex/config.toml"
		c.Write(config, strings.Replace(c.Read(config), `model_provider = "scripted"`, "", 1))
	}
	c.Serve()
	status := listed(c.Reins, c.id)
	require.Equal(c.t, "not logged in", status.Login.Text, status.Login.Problem)
	require.Contains(c.t, pinnedAgents(c.t), fmt.Sprintf(": %q", status.Version))
	require.Equal(c.t, "npm", status.Install.Owner)
	if c.id == "opencode" {
		return // It has free models, so it never refuses a session.
	}

	tab := c.NewTab(c.id)
	tab.AskFails("say Hello.")
	require.Equal(c.t, transcript.LogIn, tab.WaitItem(transcript.Error, transcript.Failed).Remedy)
	if c.id == "copilot" {
		return // Its key is for GitHub, which has no stand-in.
	}
	const key = "planted-key-0123456789"
	require.Zero(c.t, c.Pipe(key, "keys", "set", "--file", status.Keys[0]).Code)
	require.Equal(c.t, "Hello.", tab.Ask("say Hello."))
	require.True(c.t, c.modelGot(key))
	c.Restart()
	require.Contains(c.t, tab.Ask("recall"), "say Hello.")
	require.Empty(c.t, tab.Show().Of(transcript.Notice), "the session resumes with the key")
	require.Equal(c.t, []string{c.Data + "/reins.env"}, filesWith(c.t, c.Root, key))
}

func pinnedAgents(t *testing.T) string {
	manifest, err := os.ReadFile("../agents/package.json")
	require.NoError(t, err)
	return string(manifest)
}

func (c conformance) status() api.AgentStatus { return agentStatus(c.t, c.Reins, c.id) }

func (c conformance) modelGot(text string) bool {
	return slices.ContainsFunc(c.Model.Requests(), func(r model.Request) bool {
		return strings.Contains(fmt.Sprint(r.Path, r.Header, r.Body), text)
	})
}

// giveCopilotModels uses a file of providers, without which Copilot has no menu of models offline.
func (c conformance) giveCopilotModels() {
	c.Write(c.Home+"/.copilot/providers.json", fmt.Sprintf(`{
		"providers": [{"name": "scripted", "type": "openai", "baseUrl": %q, "apiKey": "dummy"}],
		"models": [{"id": "m1", "provider": "scripted", "modelId": "gpt-5.4"}, {"id": "m2", "provider": "scripted", "modelId": "gpt-5.4", "wireModel": "m2"}]
	}`, c.Env["COPILOT_PROVIDER_BASE_URL"]))
	for _, name := range []string{"COPILOT_PROVIDER_BASE_URL", "COPILOT_PROVIDER_API_KEY", "COPILOT_MODEL"} {
		delete(c.Env, name)
	}
	c.Serve().Run("config", "set", "agentArgs.copilot", "--model scripted/m1")
	c.Quit()
}
