package doctor

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"reins/agents"
	"reins/agents/junie"
	"reins/agents/junie/trial"
	"reins/internal/proc"
	"reins/internal/secret"
	"reins/internal/workspace"
	shapes "reins/project/secret"
)

// JunieReport is what the checks of a real Junie found, with no secrets in it.
type JunieReport struct {
	Reins  string         `json:"reins"`
	Junie  string         `json:"junie"`
	System string         `json:"system"`
	Checks []trial.Result `json:"checks"`
}

// JunieTrial is a Junie that is ready to be checked.
type JunieTrial struct {
	Workstation
	agent  *junie.Agent
	launch agents.Launch
}

// PrepareJunie fails if Junie cannot be started at all.
func (w Workstation) PrepareJunie(ctx context.Context) (JunieTrial, error) {
	t := JunieTrial{Workstation: w}
	agent, err := w.Catalog.Find(junie.Survey{}.Info().ID)
	if err != nil {
		return t, err
	}
	t.agent, _ = agent.(*junie.Agent) // no other agent can take its id
	if t.launch, err = w.Catalog.Prepare(ctx, agent, agents.Launch{}); err != nil {
		return t, err
	}
	return t, w.Updater.ReadVersion(ctx, agent, true)
}

// ReportPath is where Run saves its report.
func (t JunieTrial) ReportPath() string { return filepath.Join(t.DataDir, "junie-report.json") }

// Run does the checks, those that cost tokens only if spend is set, and tells each result as it comes.
func (t JunieTrial) Run(ctx context.Context, spend bool, each func(trial.Result)) (JunieReport, error) {
	report := JunieReport{Reins: t.Version, Junie: t.Updater.Version(t.agent), System: runtime.GOOS + "/" + runtime.GOARCH}
	scrub := scrubber(t.launch.Env, t.Keys.Masker())
	for _, check := range trial.Checks() {
		result := trial.Result{Question: check.Question, Status: trial.Skipped}
		switch {
		case check.Turns > 0 && !spend:
			result.Answer = "it costs tokens; pass --yes to run it"
		case check.Alone && t.Running != nil:
			result.Answer = "it changes a setting that Reins's tabs share; quit Reins to run it"
		default:
			result = check.Run(ctx, t.agent, t.launch)
		}
		if err := ctx.Err(); err != nil {
			return report, err
		}
		result.Answer = scrub(result.Answer)
		for i, line := range result.Evidence {
			result.Evidence[i] = scrub(line)
		}
		report.Checks = append(report.Checks, result)
		each(result)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return report, err
	}
	return report, workspace.WriteFile(t.ReportPath(), []byte(text.String()), 0o600)
}

// scrubber hides known keys, the environment's secrets, whatever is shaped like one, and who the user is.
func scrubber(env proc.Env, maskKnown func(string) string) func(string) string {
	var fromEnv secret.Masker
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); shapes.Is(name, value) {
			fromEnv.Add(value)
		}
	}
	email := regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)+`)
	home, _ := os.UserHomeDir() // with none there is nothing to shorten
	return func(text string) string {
		text = fromEnv.Mask(maskKnown(text))
		if len(home) > 1 {
			text = strings.NewReplacer(home, "~", strings.ReplaceAll(home, `\`, `\\`), "~").Replace(text)
		}
		return shapes.Text(email.ReplaceAllString(text, "<email>"))
	}
}
