// Package gemini is the profile of Google's Gemini CLI.
package gemini

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/transcript"
)

const (
	askMode, planMode = "default", "plan"
	// inProject begins a command's description, unless it runs in another folder.
	inProject = "[current working directory "
)

// New returns the profile.
func New() *acp.Profile {
	byHand := []string{"--skip-trust"} // It runs in an empty folder.
	return &acp.Profile{
		About: agents.Info{
			ID: "gemini", Name: "Gemini", Package: "@google/gemini-cli", Keys: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
			Levels: agents.LevelLines{
				Ask:  "Reads and runs read-only commands; asks before edits and other commands.",
				Auto: "Edits and read-only commands inside the project go ahead; the rest asks.",
				Full: "Asks nothing.",
			},
		},
		Program: "gemini", Args: []string{"--acp"}, SaysGone: []string{"Invalid session identifier", "No previous sessions found"},
		Project: []agents.ProjectFile{
			{Glob: ".gemini/settings.json", Keys: []string{"mcpServers", "mcp", "hooks", "tools", "security"}},
			{Glob: ".gemini/policies/*.toml"},
			{Glob: ".gemini/agents/*.md", Keys: []string{"mcp_servers", "mcpServers"}},
		},
		// Reins has asked for trust itself. Untrusted, Gemini would refuse to change its mode.
		Prepare: func(launch *agents.Launch) {
			launch.Env = launch.Env.With("GEMINI_CLI_TRUST_WORKSPACE=true", "NO_BROWSER=true")
		},
		Login: agents.Access{
			LogIn:  agents.Procedure{Terminal: byHand, Hint: "Choose to sign in with Google (type /auth if it does not ask), open the link, paste its code, then type /quit."},
			LogOut: agents.Procedure{Terminal: byHand, Hint: "Type /auth logout, then /quit."},
		},
		Dialect: func(s *acp.Session) acp.Dialect { return &dialect{Plain: acp.Plain{Session: s}} },
	}
}

type dialect struct {
	acp.Plain
	// plan is the last plan file written, since the request to review it has no text.
	plan string
}

// Configure has Gemini ask at every level: its autoEdit judges nothing, not even an edit of its own configuration.
func (d *dialect) Configure(ctx context.Context, settings agents.Settings) error {
	mode := askMode
	if settings.Plan {
		mode = planMode
	}
	if err := d.Session.SetOption(ctx, acp.ModeOption, mode); err != nil {
		return err
	}
	return d.Session.SetModel(ctx, settings)
}

func (d *dialect) Wider(settings agents.Settings) string {
	mode, _ := d.Session.Option(acp.ModeOption)
	if mode.Value != planMode && (settings.Plan || mode.Value != askMode && settings.Level != agents.Full) {
		return "its " + mode.Value + " mode"
	}
	return ""
}

func (*dialect) Offer(offer *agents.Offer) { offer.Plan = true }

// Prompt unwraps the model's HTTP errors, which Gemini passes on with their status as the code.
func (d *dialect) Prompt(ctx context.Context, prompt agents.Prompt) (agents.Outcome, error) {
	outcome, err := d.Plain.Prompt(ctx, prompt)
	if refusal, ok := errors.AsType[*acp.Error](err); ok {
		if message := gjson.Get(refusal.Message, "error.message"); message.Exists() {
			refusal.Message = message.Str
		}
		if refusal.Code == http.StatusUnauthorized {
			err = d.Session.NotLoggedIn(refusal.Message)
		}
	}
	return outcome, err
}

// Update takes out the mode changes that come as reply text, and the made-up entries of a replay.
func (d *dialect) Update(update gjson.Result, _ string) bool {
	switch text := update.Get("content.text").Str; update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		mode, _ := d.Session.Option(acp.ModeOption)
		if id, ok := strings.CutPrefix(text, "[MODE_UPDATE] "); ok && mode.Has(id) {
			d.Session.NoteOption(acp.ModeOption, id)
			return true
		}
	case "agent_thought_chunk":
		if rest, ok := strings.CutPrefix(text, "****\n"); ok { // an empty heading
			d.Session.Emit(agents.Chunk{Kind: transcript.Thought, Text: rest})
			return true
		}
	case "user_message_chunk":
		return strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "[Function Response: ")
	case "tool_call":
		return update.Get("status").Str == "completed" && update.Get("content.#").Int() == 0
	}
	return false
}

func (d *dialect) Tool(item *transcript.Item, update gjson.Result) {
	if diff := update.Get(`content.#(type=="diff")`); strings.Contains(strings.ReplaceAll(diff.Get("path").Str, `\`, "/"), "/plans/") {
		d.plan = diff.Get("newText").Str
	}
	if item.Action == transcript.Execute && item.Status.Open() && strings.HasPrefix(item.Output, inProject) {
		item.Output = ""
	}
}

func (d *dialect) Permission(request *acp.PermissionRequest) {
	call := request.Params.Get("toolCall")
	switch tool, _, _ := strings.Cut(call.Get("toolCallId").Str, "__"); {
	case tool == "exit_plan_mode":
		request.AsPlan(cmp.Or(d.plan, call.Get("title").Str))
	case tool == "write_todos":
		request.Trivial = true
	case request.Item.Action == transcript.Edit:
		request.Item.Always = "" // It would switch to autoEdit, and so widen the tab's level.
	case request.Item.Action == transcript.Execute && !strings.HasPrefix(call.Get("content.0.content.text").Str, inProject):
		request.Item.Note = call.Get("content.0.content.text").Str
		dir, _, _ := strings.Cut(strings.TrimPrefix(request.Item.Note, "[in "), "]")
		request.Permission.Dir = dir
	}
}
