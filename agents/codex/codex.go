// Package codex is the profile of OpenAI's Codex, through its ACP adapter.
package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/transcript"
)

const (
	planOption = "collaboration_mode"
	// configVariable holds JSON that outranks config.toml.
	configVariable    = "CODEX_CONFIG"
	ownKey, openAIKey = "CODEX_API_KEY", "OPENAI_API_KEY"
)

// modes maps a level to Codex's sandbox. Full needs its own: inside a sandbox, a command fails without asking.
func modes() map[agents.Level]string {
	return map[agents.Level]string{agents.Ask: "read-only", agents.Auto: "agent", agents.Full: "agent-full-access"}
}

// New returns the profile.
func New() *acp.Profile {
	logIn := []string{"cli", "login", "--device-auth"}
	return &acp.Profile{
		About: agents.Info{
			ID: "codex", Name: "Codex", Package: "@agentclientprotocol/codex-acp", Judges: true, Keys: []string{ownKey, openAIKey},
			EditsUnasked: []agents.Level{agents.Auto, agents.Full},
			Levels: agents.LevelLines{
				Ask:  "Runs commands in a read-only sandbox; asks before edits and before leaving it.",
				Auto: "Edits and runs in a sandbox; a second model judges what goes beyond it.",
				Full: "Asks nothing, with no sandbox.",
			},
		},
		Program: "codex-acp",
		Project: []agents.ProjectFile{{Glob: ".codex/config.toml"}, {Glob: ".codex/hooks.json", Keys: []string{"hooks"}}, {Glob: ".codex/rules/*"}},
		Prepare: prepare, SaysGone: []string{"no rollout found for thread id", "thread not found"},
		Login: agents.Access{LogIn: agents.Procedure{
			Command: logIn, Link: "https://", Terminal: logIn, Hint: "Follow Codex's steps below.",
		}},
		Dialect: func(s *acp.Session) acp.Dialect {
			return &dialect{Plain: acp.Plain{Session: s}, outputs: map[string]*strings.Builder{}}
		},
	}
}

// prepare offers a key as a gateway, which Codex turns to only if it has no login. Its own
// method for keys would copy the key into auth.json, in plain text and for good.
func prepare(launch *agents.Launch) {
	launch.Env = launch.Env.With("NO_BROWSER=1", "INITIAL_AGENT_MODE="+modes()[agents.Ask])
	if key := cmp.Or(launch.Env.Get(ownKey), launch.Env.Get(openAIKey)); key != "" {
		request, _ := json.Marshal(acp.Object{"methodId": "gateway", "_meta": acp.Object{"gateway": acp.Object{
			"baseUrl": cmp.Or(launch.Env.Get("OPENAI_BASE_URL"), "https://api.openai.com/v1"), "providerName": "OpenAI",
			"headers": acp.Object{"Authorization": "Bearer " + key},
		}}})
		launch.Env = launch.Env.WithDefaults("DEFAULT_AUTH_REQUEST=" + string(request))
		// Its snapshots of the shell would hold the key too, and stay on disk after a crash.
		if config, err := sjson.Set(launch.Env.Get(configVariable), `features\.shell_snapshot`, false); err == nil { // Codex reports bad JSON itself.
			launch.Env = launch.Env.With(configVariable + "=" + config)
		}
	}
}

type dialect struct {
	acp.Plain

	mu sync.Mutex
	// level is the sandbox in force. A running turn keeps the one that it began with.
	level   agents.Level
	working bool
	running map[string]bool // commands, by item

	// outputs backs the output of each open call, by item. Only Tool uses it, on one goroutine.
	outputs map[string]*strings.Builder
}

func levelOf(settings agents.Settings) agents.Level {
	if settings.Plan { // Codex's plan mode only tells the model not to edit.
		return agents.Ask
	}
	return settings.Level
}

func (d *dialect) Configure(ctx context.Context, settings agents.Settings) error {
	level, plan := levelOf(settings), "default"
	if settings.Plan {
		plan = "plan"
	}
	d.mu.Lock()
	tooLate := d.working && d.level.Wider(level)
	if !tooLate {
		d.level = level
	}
	d.mu.Unlock()
	if tooLate {
		return errors.New("its sandbox is fixed for the whole turn")
	}
	if err := d.Session.SetOption(ctx, acp.ModeOption, modes()[level]); err != nil {
		return err
	}
	if err := d.Session.SetOption(ctx, planOption, plan); err != nil {
		return err
	}
	return d.Session.SetModel(ctx, settings)
}

func (d *dialect) Wider(settings agents.Settings) string {
	mode, _ := d.Session.Option(acp.ModeOption)
	if level := levelOf(settings); level != agents.Full && mode.Value != modes()[level] && mode.Value != modes()[agents.Ask] {
		return "its " + mode.Value + " mode"
	}
	return ""
}

func (*dialect) Offer(offer *agents.Offer) {
	offer.Plan = true
	// These would change Plan, or the login, behind the tab's back.
	offer.Commands = slices.DeleteFunc(offer.Commands, func(c agents.Command) bool { return c.Name == "plan" || c.Name == "logout" })
}

func (d *dialect) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	d.mu.Lock()
	d.working, d.running = true, map[string]bool{}
	d.mu.Unlock()
	outcome, err := d.Session.Turn(ctx, prompt)
	d.mu.Lock()
	leftRunning := len(d.running) > 0
	d.working = false
	d.mu.Unlock()
	if outcome.Stopped && leftRunning { // A cancel does not end them. The next message resumes the session.
		d.Session.Kill()
	}
	return outcome, err
}

// Tool gathers a command's output and exit code, which come only in _meta.
func (d *dialect) Tool(item *transcript.Item, update gjson.Result) {
	d.addOutput(item, update.Get("_meta.terminal_output_delta.data").Str)
	if code := update.Get("_meta.terminal_exit.exit_code"); code.Type == gjson.Number {
		item.ExitCode = new(int(code.Int()))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if delete(d.running, item.ID); d.working && item.Status.Open() && item.Action == transcript.Execute {
		d.running[item.ID] = true
	}
}

// addOutput appends with no copy of what came before: Codex sends an update for each line.
func (d *dialect) addOutput(item *transcript.Item, delta string) {
	if delta != "" {
		output := d.outputs[item.ID]
		if output == nil || output.String() != item.Output {
			output = new(strings.Builder)
			output.WriteString(item.Output)
			d.outputs[item.ID] = output
		}
		output.WriteString(delta)
		item.Output = output.String()
	}
	if !item.Status.Open() {
		delete(d.outputs, item.ID)
	}
}

// Permission prefers the refusal that lets the turn go on, where there are two.
func (*dialect) Permission(request *acp.PermissionRequest) {
	if goOn := request.Params.Get(`options.#(optionId=="decline").optionId`); goOn.Exists() {
		request.Options[agents.Deny] = goOn.Str
	}
}
