// Package copilot is the profile of GitHub's Copilot CLI.
package copilot

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/proc"
	"reins/internal/transcript"
)

const (
	agentMode = "https://agentclientprotocol.com/protocol/session-modes#agent"
	planMode  = "https://agentclientprotocol.com/protocol/session-modes#plan"
	allowAll  = "allow_all"
)

// New returns the profile.
func New() *acp.Profile {
	profile := &acp.Profile{
		About: agents.Info{
			ID: "copilot", Name: "Copilot", Package: "@github/copilot",
			Keys: []string{"COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY"},
			Levels: agents.LevelLines{
				Ask:  "Asks before each command and edit.",
				Auto: "Edits and read-only commands inside the project go ahead; the rest asks.",
				Full: "Asks nothing.",
			},
		},
		Program: "copilot", Args: []string{"--acp", "--no-auto-update"}, Prepare: passServers,
		Project: append([]agents.ProjectFile{
			{Glob: ".mcp.json"},
			{Glob: ".github/mcp.json"},
			{Glob: ".vscode/mcp.json", Keys: []string{"servers"}},
			{Glob: ".github/lsp.json", Keys: []string{"lspServers"}},
			{Glob: ".github/hooks/*.json", Keys: []string{"hooks"}},
			{Glob: ".github/extensions/*/*"},
			{Glob: ".github/copilot/settings*.json", Keys: []string{"hooks", "enabledPlugins"}},
			{Glob: ".claude/settings*.json", Keys: []string{"hooks"}},
		}, agents.Definitions(
			[]string{".github/skills", ".github/agents", ".agents/skills", ".claude/skills", ".claude/commands", ".claude/agents"},
			"allowed-tools", "mcp-servers", "mcpServers",
		)...),
		Login: agents.Access{
			Overriding: []string{"COPILOT_GITHUB_TOKEN"},
			LogIn: agents.Procedure{
				Command: []string{"login", "--device-code"}, Link: "https://",
				Terminal: []string{"login", "--device-code"}, Hint: "Follow Copilot's steps below.",
			},
		},
		Dialect: func(s *acp.Session) acp.Dialect { return &dialect{Plain: acp.Plain{Session: s}} },
	}
	profile.Login.Check = func(ctx context.Context, launch agents.Launch) (agents.Account, error) {
		if hasOwnProvider(launch.Env) { // A session would open, and prove no login.
			return agents.Account{OwnProvider: true}, nil
		}
		return profile.CheckAccount(ctx, launch)
	}
	return profile
}

func hasOwnProvider(env proc.Env) bool {
	home, _ := os.UserHomeDir()
	_, err := os.Stat(filepath.Join(cmp.Or(env.Get("COPILOT_HOME"), filepath.Join(home, ".copilot")), "providers.json"))
	return env.Get("COPILOT_PROVIDER_BASE_URL") != "" || err == nil && env.Get("COPILOT_OFFLINE") == "true"
}

type dialect struct {
	acp.Plain
	// total is the usage so far: Copilot reports a running total, not the turn's.
	total transcript.Usage

	mu sync.Mutex
	// failure is a chunk that reads like an error. It is one if the turn ends on it.
	failure *agents.Chunk
}

// Configure has Copilot ask at every level, so that the level's rule and any claims apply to each request.
func (d *dialect) Configure(ctx context.Context, settings agents.Settings) error {
	mode := agentMode
	if settings.Plan {
		mode = planMode
	}
	if err := d.Session.SetOption(ctx, acp.ModeOption, mode); err != nil {
		return err
	}
	if err := d.Session.SetOption(ctx, allowAll, "off"); err != nil {
		return err
	}
	return d.Session.SetModel(ctx, settings)
}

func (d *dialect) Wider(settings agents.Settings) string {
	if option, _ := d.Session.Option(allowAll); option.Value == "on" && (settings.Level != agents.Full || settings.Plan) {
		return "Allow All"
	}
	return ""
}

func (*dialect) Offer(offer *agents.Offer) { offer.Plan = true }

func (d *dialect) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	outcome, err := d.Session.Turn(ctx, prompt)
	if total := outcome.Usage; total.Input >= d.total.Input {
		outcome.Usage = transcript.Usage{
			Input: total.Input - d.total.Input, Output: total.Output - d.total.Output,
			CacheRead: total.CacheRead - d.total.CacheRead, CacheWrite: total.CacheWrite - d.total.CacheWrite,
		}
		d.total = total
	}
	switch failure := d.swapFailure(nil); {
	case failure != nil && strings.Contains(failure.Text, "Authentication failed"):
		err = d.Session.NotLoggedIn(failure.Text)
	case failure != nil:
		err = errors.New(strings.TrimPrefix(failure.Text, "Error: "))
	case err == nil && prompt.Compact && !outcome.Stopped:
		d.Session.Emit(agents.Compacted(""))
	}
	return outcome, err
}

// Update picks out the status lines and errors that Copilot sends as reply text, each whole in one chunk.
func (d *dialect) Update(update gjson.Result, parent string) bool {
	kind := update.Get("sessionUpdate").Str
	if kind != "agent_message_chunk" && kind != "tool_call" {
		return false
	}
	if held := d.swapFailure(nil); held != nil {
		d.Session.Emit(*held)
	}
	text := update.Get("content.text").Str
	if status, ok := strings.CutPrefix(text, "Info: "); ok && status != "" {
		d.Session.Emit(agents.Notice("", status))
		return true
	}
	if cause, ok := strings.CutPrefix(text, "Error: "); ok && cause != "" {
		d.swapFailure(new(acp.ChunkOf(update, transcript.Reply, parent)))
		return true
	}
	return false
}

func (d *dialect) swapFailure(next *agents.Chunk) (held *agents.Chunk) {
	d.mu.Lock()
	defer d.mu.Unlock()
	held, d.failure = d.failure, next
	return held
}

// Tool moves the exit code out of the note that Copilot adds to a command's output.
func (*dialect) Tool(item *transcript.Item, update gjson.Result) {
	if code := update.Get(`rawOutput.contents.#(type=="shell_exit").exitCode`); code.Exists() {
		item.ExitCode = new(int(code.Int()))
		if note := strings.LastIndex(item.Output, "<shellId: "); note >= 0 {
			item.Output = item.Output[:note]
		}
	}
}
