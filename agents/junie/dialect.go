package junie

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/agents/acp"
	"reins/agents/junie/files"
	"reins/internal/transcript"
	"reins/internal/workspace"
)

// dialect is one full session with Junie.
type dialect struct {
	acp.Plain
	agent *Agent
	home  string

	mu       sync.Mutex
	settings agents.Settings
	turn     turnNotes
}

// turnNotes is what a turn has shown so far.
type turnNotes struct {
	// logStart is the size of the session's log when the turn began.
	logStart int64
	failure  string
	ranTool  bool
	compacts bool
	// unowned counts the turns that Junie began by itself within this one.
	unowned int
	// answered is set once such a turn has given its reply.
	answered bool
	// readsStats is set if the reply holds the account's figures, and hidden if no one asked to see it.
	readsStats, hidden bool
}

func (a *Agent) newDialect(s *acp.Session) acp.Dialect {
	a.brave.enter()
	return &dialect{Plain: acp.Plain{Session: s}, agent: a, home: files.Home(s.Launch.Env)}
}

func (d *dialect) Ended() { d.agent.brave.leave() }

func (d *dialect) Configure(ctx context.Context, settings agents.Settings) error {
	d.mu.Lock()
	d.settings = settings
	d.mu.Unlock()
	d.Session.AwaitOption(ctx, braveOption) // if it never comes, setting it fails
	if settings.Model+settings.Effort != "" && d.Session.AwaitOption(ctx, acp.ModelOption) {
		if err := d.Session.SetModel(ctx, settings); err != nil {
			return sessionGone(err)
		}
	}
	if launched := d.Session.Launch.Settings; settings.Model != launched.Model || settings.Effort != launched.Effort {
		return agents.ErrRestart
	}
	if err := d.setPlan(ctx, settings.Plan); err != nil {
		return sessionGone(err)
	}
	// Full keeps Junie asking and Reins answers, since its brave mode is saved for the whole user.
	return sessionGone(d.agent.brave.set(ctx, d.Session, d.home, settings.Level == agents.Auto && !settings.Plan))
}

func (d *dialect) setPlan(ctx context.Context, plan bool) error {
	mode, offered := d.Session.Option(acp.ModeOption)
	switch {
	case plan && !mode.Has("plan"):
		return d.Session.NoPlan()
	case plan:
		return d.Session.SetOption(ctx, acp.ModeOption, "plan")
	case offered:
		return d.Session.SetOption(ctx, acp.ModeOption, "default")
	}
	return nil
}

func (d *dialect) Wider(settings agents.Settings) string {
	if mode, _ := d.Session.Option(acp.ModeOption); settings.Plan && mode.Value != "plan" {
		return "its " + mode.Value + " mode"
	}
	brave, _ := d.Session.Option(braveOption)
	reported := agents.Full
	switch brave.Value {
	case braveOff, "false":
		reported = agents.Ask
	case braveAuto:
		reported = agents.Auto
	}
	if reported.Wider(settings.Level) || settings.Plan && reported != agents.Ask {
		return fmt.Sprintf("brave mode %q", brave.Value)
	}
	return ""
}

func (d *dialect) Offer(offer *agents.Offer) {
	mode, _ := d.Session.Option(acp.ModeOption)
	offer.Plan = mode.Has("plan")
	describeModels(offer.Models)
	// Reins has /compact and the Plan flag in their place.
	offer.Commands = slices.DeleteFunc(offer.Commands, func(command agents.Command) bool { return command.Name == "compress" || command.Name == "plan" })
}

func (d *dialect) Update(update gjson.Result, parent string) bool {
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		return d.takeText(update, parent)
	case "tool_call", "tool_call_update":
		if update.Get("_meta.contextCompaction").Exists() || update.Get("title").Str == "Context compaction" {
			if update.Get("status").Str == "completed" {
				d.Session.Emit(agents.Compacted(update.Get("toolCallId").Str))
			}
			return true
		}
		d.note(func(turn *turnNotes) { turn.ranTool = true })
	case "session_info_update":
		if failure := update.Get("_meta.jetbrains.air.sessionFailure"); failure.Exists() {
			text := strings.TrimSpace(failure.Get("title").Str + "\n" + failure.Get("details").Str)
			if failure.Get("severity").Str == "warning" || parent != "" {
				d.Session.Emit(agents.Notice(failure.Get("id").Str, text))
			} else {
				d.note(func(turn *turnNotes) { turn.failure = text })
			}
		}
	}
	return false
}

func (d *dialect) takeText(update gjson.Result, parent string) bool {
	meta := update.Get("_meta")
	phase := cmp.Or(meta.Get("junie.phase").Str, meta.Get("jetbrains.air.phase").Str, meta.Get("codex.phase").Str)
	if phase == "commentary" {
		d.Session.Emit(acp.ChunkOf(update, transcript.Thought, parent))
		return true
	}
	if phase == "final_answer" && parent == "" && d.Session.InUnownedTurn() {
		d.note(func(turn *turnNotes) { turn.answered = true })
	}
	text, turn := update.Get("content.text").Str, d.note(nil)
	if turn.readsStats {
		d.emitStats(text)
	}
	if turn.compacts || phase == "" && lacksSubscription(text) {
		d.Session.Emit(agents.Notice("", strings.TrimSpace(text))) // Junie's own words, not the model's
		return true
	}
	// The message's own status says that it was interrupted.
	return turn.hidden || phase == "" && text == "Task was interrupted"
}

// note changes the turn's notes, if change is not nil, and returns them.
func (d *dialect) note(change func(*turnNotes)) turnNotes {
	d.mu.Lock()
	defer d.mu.Unlock()
	if change != nil {
		change(&d.turn)
	}
	return d.turn
}

// Tool marks the card that stands for a child agent in builds with no child sessions.
func (*dialect) Tool(item *transcript.Item, _ gjson.Result) {
	if name, ok := strings.CutPrefix(item.Title, "Subagent "); ok && item.Action == "think" {
		item.Action, item.Title = transcript.Delegate, name
	}
}

func (d *dialect) Permission(request *acp.PermissionRequest) {
	call := request.Params.Get("toolCall")
	switch {
	case strings.HasPrefix(call.Get("toolCallId").Str, "junie-plan-review:"):
		request.AsPlan(call.Get("rawInput.plan").Str)
		saved := ".junie/plans/<name>.md"
		if path, inside := workspace.Within(d.Session.Launch.Dir, call.Get("rawInput.planFilePath").Str); inside && filepath.Ext(path) == ".md" {
			saved = path
		}
		request.Item.Note = "Junie saves the plan in the project, as " + saved + "."
	case request.Params.Get(`options.#(optionId=="continue")`).Exists():
		request.Permission = nil // a step limit is the user's to lift, at any level
		request.Options = map[agents.Choice]string{agents.Allow: "continue", agents.Deny: "stop"}
	case request.Item.Always != "":
		rule := strings.TrimSpace(strings.TrimPrefix(request.Params.Get(`options.#(kind=="allow_always").name`).Str, "Always allow"))
		request.Item.Always = "Saves a rule " + rule + " in Junie's allowlist.json, for every project and for Junie in your terminal too."
	}
	request.GoesOn = request.Permission != nil
}
