// Package claude is the profile of Claude Code, through its ACP adapter.
package claude

import (
	"context"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/transcript"
)

const (
	askMode, autoMode, planMode = "default", "auto", "plan"
	// buildPlan leaves Plan for the narrowest mode; the tab's level is set again right after.
	buildPlan = "exit-plan-default"
)

// New returns the profile.
func New() *acp.Profile {
	keys := []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"}
	// The auth token is a gateway's. Withheld, the subscription's own token would go to that gateway instead.
	overriding := []string{keys[0], keys[2]}
	logIn := []string{"--cli", "auth", "login", "--claudeai"}
	unasked := []string{"hooks", "allowed-tools", "mcpServers", "permissionMode"}
	return &acp.Profile{
		About: agents.Info{
			ID: "claude", Name: "Claude", Package: "@agentclientprotocol/claude-agent-acp", Judges: true, Keys: keys,
			EditsUnasked: []agents.Level{agents.Auto},
			Levels: agents.LevelLines{
				Ask:  "Reads and runs read-only commands; asks before edits and other commands.",
				Auto: "Edits, and runs what it judges safe; asks for the rest.",
				Full: "Asks nothing.",
			},
		},
		Program: "claude-agent-acp",
		Project: append([]agents.ProjectFile{
			{Glob: ".mcp.json", Keys: []string{"mcpServers"}},
			{Glob: ".claude/settings*.json", Keys: []string{
				"hooks", "permissions", "env", "enabledPlugins", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "otelHeadersHelper", "sandbox",
			}},
			{Glob: ".claude/skills/*/SKILL.md", Keys: unasked, Below: true},
		}, agents.Definitions([]string{".claude/commands", ".claude/agents"}, unasked...)...),
		Prepare: func(launch *agents.Launch) {
			// It retries a refused key in silence, for minutes by default, and keeps no step list unless told to.
			launch.Env = launch.Env.WithDefaults("CLAUDE_CODE_MAX_RETRIES=4", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
		},
		Login: agents.Access{Overriding: overriding, LogIn: agents.Procedure{
			Command: logIn, Link: "https://", Paste: agents.PasteCode, Terminal: logIn, Hint: "Follow Claude's steps below.",
		}},
		Dialect: func(s *acp.Session) acp.Dialect { return dialect{acp.Plain{Session: s}} },
	}
}

type dialect struct{ acp.Plain }

// Configure has Claude ask at Full too, for Reins to answer: its own bypass is refused to root, and would pass over claims.
func (d dialect) Configure(ctx context.Context, settings agents.Settings) error {
	// First, since the modes on offer depend on the model.
	if err := d.Session.SetModel(ctx, settings); err != nil {
		return err
	}
	mode := askMode
	if offered, _ := d.Session.Option(acp.ModeOption); settings.Level == agents.Auto && offered.Has(autoMode) {
		mode = autoMode
	}
	if settings.Plan {
		if d.Session.IsSet(acp.ModeOption, planMode) {
			return nil
		}
		// Plan must not inherit Auto's judgement of commands, and Claude starts in Auto.
		if err := d.Session.SetOption(ctx, acp.ModeOption, askMode); err != nil {
			return err
		}
		mode = planMode
	}
	return d.Session.SetOption(ctx, acp.ModeOption, mode)
}

func (d dialect) Wider(settings agents.Settings) string {
	mode, _ := d.Session.Option(acp.ModeOption)
	level, known := map[string]agents.Level{askMode: agents.Ask, "dontAsk": agents.Ask, "acceptEdits": agents.Auto, autoMode: agents.Auto}[mode.Value]
	if !known {
		level = agents.Full
	}
	if mode.Value != planMode && (settings.Plan || level.Wider(settings.Level)) {
		return "its " + mode.Value + " mode"
	}
	return ""
}

func (dialect) Offer(offer *agents.Offer) { offer.Plan = true }

// Prompt does not wait for the list of commands, which comes some time after the session.
func (d dialect) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	return d.Session.Turn(ctx, prompt)
}

// Update notices Claude going on by itself, which it does when a background command ends.
func (d dialect) Update(update gjson.Result, parent string) bool {
	kind := update.Get("sessionUpdate").Str
	// The adapter's own notices come as text too, but belong to no message.
	writes := (kind == "agent_message_chunk" || kind == "agent_thought_chunk") && update.Get("messageId").Str != ""
	if parent == "" && (writes || kind == "tool_call") {
		d.Session.NoteOwnWork()
	}
	return false
}

// Tool takes a command's output bare: its content is first a description, and then the output in a Markdown fence.
func (dialect) Tool(item *transcript.Item, update gjson.Result) {
	raw := update.Get("rawOutput")
	if item.Action != transcript.Execute {
		return
	}
	if item.Status.Open() {
		item.Output = ""
	} else if raw.Type == gjson.String {
		item.Output = raw.Str
		first, rest, _ := strings.Cut(raw.Str, "\n")
		if code, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code ")); err == nil && item.Status == transcript.Failed {
			item.Output, item.ExitCode = rest, &code
		}
	}
}

// Permission answers a plan by id, since its options also choose the next mode.
func (dialect) Permission(request *acp.PermissionRequest) {
	if request.Params.Get(`options.#(optionId=="` + buildPlan + `")`).Exists() {
		request.Options = map[agents.Choice]string{agents.Allow: buildPlan, agents.Deny: "reject"}
	}
	// This kind of Always allow would change the mode, and with it the tab's level.
	if strings.Contains(strings.ToLower(request.Params.Get(`options.#(kind=="allow_always").name`).Str), "all edits") {
		request.Item.Always = ""
	}
}
