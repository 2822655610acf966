// Package opencode is the profile of OpenCode.
package opencode

import (
	"context"
	"crypto/rand"
	"regexp"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/proc"
	"reins/internal/transcript"
)

const buildMode, planMode = "build", "plan"

// New returns the profile.
func New() *acp.Profile {
	settings := []string{"mcp", "plugin", "permission", "agent", "formatter", "lsp", "provider"}
	return &acp.Profile{
		About: agents.Info{
			ID: "opencode", Name: "OpenCode", Package: "opencode-ai", Keys: []string{"OPENCODE_API_KEY"},
			Levels: agents.LevelLines{
				Ask:  "Reads freely; asks before each command, edit and MCP tool.",
				Auto: "Edits and read-only commands inside the project go ahead; the rest asks.",
				Full: "Asks nothing.",
			},
		},
		Program: "opencode", Args: []string{"acp"},
		Project: []agents.ProjectFile{
			{Glob: "opencode.json*", Keys: settings},
			{Glob: ".opencode/opencode.json*", Keys: settings},
			{Glob: ".opencode/plugin*/*"}, {Glob: ".opencode/tool*/*"}, {Glob: ".opencode/agent*/*"},
		},
		Prepare: func(launch *agents.Launch) {
			// It also serves HTTP on loopback, by default to anyone. And Reins does the updating.
			launch.Env = launch.Env.With("OPENCODE_SERVER_PASSWORD="+rand.Text(), "OPENCODE_DISABLE_AUTOUPDATE=1",
				configVariable+"="+askingConfig(launch.Env, launch.Dir))
		},
		Login: agents.Access{
			Check:  checkAccount,
			LogIn:  agents.Procedure{Terminal: []string{"auth", "login"}, Hint: "Choose a provider below. Away from the workstation, pick a headless or API key method."},
			LogOut: agents.Procedure{Terminal: []string{"auth", "logout"}, Hint: "Choose the provider to log out of."},
		},
		List:    listSessions,
		Dialect: func(s *acp.Session) acp.Dialect { return dialect{acp.Plain{Session: s}} },
	}
}

// checkAccount counts its providers' logins: a session opens with or without one.
func checkAccount(ctx context.Context, launch agents.Launch) (agents.Account, error) {
	command := proc.Command{Path: launch.Path, Args: []string{"auth", "list"}, Dir: launch.Dir, Env: launch.Env}
	var account agents.Account
	_, err := launch.Supervisor.Run(ctx, command, func(line string) {
		if count := regexp.MustCompile(`\b[1-9]\d* (credential|environment variable)s?$`).FindString(line); count != "" && !account.LoggedIn {
			account = agents.Account{LoggedIn: true, Label: count}
		}
	})
	return account, err
}

type dialect struct{ acp.Plain }

func (d dialect) Configure(ctx context.Context, settings agents.Settings) error {
	mode := buildMode
	if settings.Plan {
		mode = planMode
	}
	if err := d.Session.SetOption(ctx, acp.ModeOption, mode); err != nil {
		return err
	}
	return d.Session.SetModel(ctx, settings)
}

func (d dialect) Wider(settings agents.Settings) string {
	if mode, _ := d.Session.Option(acp.ModeOption); settings.Plan && mode.Value != planMode {
		return "its " + mode.Value + " mode"
	}
	return ""
}

func (dialect) Offer(offer *agents.Offer) { offer.Plan = true }

// Prompt compacts with a command that OpenCode neither lists nor reports the end of.
func (d dialect) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	outcome, err := d.Session.Turn(ctx, prompt)
	if prompt.Compact && err == nil && !outcome.Stopped {
		d.Session.Emit(agents.Compacted(""))
	}
	return outcome, err
}

// Update turns the to-do tool into the step list.
func (d dialect) Update(update gjson.Result, _ string) bool {
	if todos := update.Get("rawInput.todos"); todos.IsArray() {
		d.Session.Emit(acp.StepsOf(todos))
	}
	return update.Get("title").Str == "todowrite" || update.Get("rawOutput.metadata.todos").Exists()
}

func (dialect) Tool(item *transcript.Item, update gjson.Result) {
	metadata := update.Get("rawOutput.metadata")
	if code := metadata.Get("exit"); code.Type == gjson.Number {
		item.ExitCode = new(int(code.Int()))
	}
	if preview := metadata.Get("preview"); preview.Exists() { // The output itself is marked up for the model.
		item.Output = preview.Str
	}
}
