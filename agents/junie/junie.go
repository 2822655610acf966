// Package junie is the profile of JetBrains Junie: full sessions over ACP, and one-shot runs.
package junie

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"reins/agents"
	"reins/agents/acp"
	"reins/internal/fault"
	"reins/internal/proc"
	"reins/internal/settings"
	"reins/internal/textfile"
)

// RunKey is the setting that says how Junie runs.
const RunKey = "agentRun.junie"

const (
	autoRun = "auto"
	// unsubscribedFact remembers, on Auto, that the account has no subscription.
	unsubscribedFact = "junie/unsubscribed"
)

var about = agents.Info{
	ID: "junie", Name: "Junie", Judges: true, Preference: 1, EditsUnasked: []agents.Level{agents.Ask, agents.Auto, agents.Full},
	Keys: []string{
		"JUNIE_API_KEY", "JUNIE_OPENAI_API_KEY", "JUNIE_ANTHROPIC_API_KEY", "JUNIE_GOOGLE_API_KEY",
		"JUNIE_GROK_API_KEY", "JUNIE_META_API_KEY", "JUNIE_OPENROUTER_API_KEY", "JUNIE_LITELLM_API_KEY",
	},
	Levels: agents.LevelLines{
		Ask:  "Edits the project freely; asks before commands.",
		Auto: "Runs the commands that it judges safe; asks for the rest.",
		Full: "Asks nothing.",
	},
}

// Agent is Junie.
type Agent struct {
	*acp.Profile
	settings *settings.Settings
	brave    *braveGuard
}

// New returns the profile. If Reins crashed while Junie ran, it first gives the user's own brave mode back.
func New(saved *settings.Settings) *Agent {
	a := Bystander(saved)
	a.brave.restore()
	return a
}

// Bystander is New for a command that may run beside the app. It leaves the brave mode alone, and must not open tabs' sessions.
func Bystander(saved *settings.Settings) *Agent {
	a := &Agent{settings: saved, brave: &braveGuard{saved: saved, turn: make(chan struct{}, 1)}}
	a.Profile = &acp.Profile{
		About: about, Program: "junie", Args: []string{"--acp=true"},
		Capabilities: acp.Object{"_meta": acp.Object{"jetbrains": acp.Object{"air": acp.Object{
			"version": 1, "capabilities": []string{"sessionFailure", "planFile", "nativeSubagentSessions"},
		}}}},
		Prepare: func(launch *agents.Launch) {
			launch.Env, launch.Args = cleanEnv(launch.Env), append(launch.Args, modelFlags(launch.Settings)...)
		},
		Dialect: a.newDialect,
	}
	saved.Define(settings.Definition{
		Key: RunKey, Default: autoRun, Choices: []string{autoRun, string(agents.ACP), string(agents.OneShot)},
		Help:    "How Junie runs: a full session (acp), one-shot runs (oneshot), or whichever the account allows (auto)",
		Changed: func(string) { a.ForgetSubscription() },
	})
	return a
}

// Locate implements agents.Agent.
func (*Agent) Locate(env proc.Env) (string, error) {
	if chosen := env.Get("JUNIE_BIN"); chosen != "" {
		path, err := env.LookPath(chosen)
		if err != nil {
			return "", fault.Unavailable("JUNIE_BIN is %s, which is not a program that can run", chosen)
		}
		return path, nil
	}
	// A running program does not see the PATH that the installer has changed.
	home, _ := os.UserHomeDir() // without one, the search fails with its own message
	folder := filepath.Join(home, ".local", "bin")
	path, err := env.LookPath("junie")
	if err != nil {
		path, err = env.LookPath(filepath.Join(folder, "junie"))
	}
	// The installer's batch file splits and joins its arguments again, so the program behind it is started directly.
	if runtime.GOOS == "windows" && (err != nil || strings.EqualFold(filepath.Dir(path), folder)) {
		data := filepath.Join(home, ".local", "share", "junie")
		build, _ := textfile.Read(filepath.Join(data, "current")) // missing unless the installer has run
		if direct, err := env.LookPath(filepath.Join(data, "versions", strings.TrimSpace(textfile.Clean(build)), "junie", "junie.exe")); err == nil {
			return direct, nil
		}
	}
	if err != nil {
		return "", fault.Unavailable("junie is not installed (looked on PATH and in %s); use Install under Agents, or `reins agents install junie`", folder)
	}
	return path, nil
}

// cleanEnv drops what would make Junie work on another folder or task, and has it print UTF-8.
func cleanEnv(env proc.Env) proc.Env {
	env = env.Without("EJ_RUNNER_PWD", "JUNIE_TASK", "JUNIE_PROMPT", "JUNIE_PROJECT")
	if runtime.GOOS == "windows" {
		env = env.With("JAVA_TOOL_OPTIONS=" + env.Get("JAVA_TOOL_OPTIONS") + " -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8")
	}
	return env
}

func hasKey(env proc.Env) bool {
	return slices.ContainsFunc(about.Keys, func(key string) bool { return env.Get(key) != "" })
}

// Open implements agents.Agent.
func (a *Agent) Open(ctx context.Context, launch agents.Launch) (agents.Session, error) {
	launch, err := withHook(launch)
	if err != nil {
		return nil, err
	}
	if launch.Run == agents.OneShot {
		return openOneShot(launch)
	}
	return a.Profile.Open(ctx, launch)
}

// ChooseRun implements agents.RunChooser.
func (a *Agent) ChooseRun(hasKey bool, current agents.Run, chosen agents.Settings) agents.Run {
	if setting := a.settings.Get(RunKey); setting != autoRun {
		return agents.Run(setting)
	}
	// A tab on a full session moves only once its user has given up approvals.
	stays := current == agents.ACP && (chosen.Level != agents.Full || chosen.Plan)
	if !a.Unsubscribed() || stays || hasKey {
		return agents.ACP
	}
	return agents.OneShot
}

// Unsubscribed reports whether a full session has failed for lack of a subscription.
func (a *Agent) Unsubscribed() bool { return settings.Recall[bool](a.settings, unsubscribedFact) }

// ForgetSubscription makes Auto try a full session again, as after a new login.
func (a *Agent) ForgetSubscription() { a.noteUnsubscribed(false) }

func (a *Agent) noteUnsubscribed(unsubscribed bool) {
	if err := a.settings.Remember(unsubscribedFact, unsubscribed); err != nil {
		slog.Warn("cannot save whether Junie has a subscription", "cause", err)
	}
}
