package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"reins/agents/junie/trial"
	"reins/app"
	"reins/app/doctor"
	"reins/internal/api"
)

func (c *cli) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "doctor", Short: "Check the whole set-up", Args: cobra.NoArgs,
		Long: "Checks the whole set-up, whether or not Reins is running, and exits 1 if something is broken.\n" +
			"With --agent junie it tries a real Junie on what its documentation leaves open, and writes a report.",
	}
	dir := command.Flags().String("dir", ".", "the project whose Junie files to check")
	agent := command.Flags().String("agent", "", "run the checks of a real agent instead: junie")
	command.Flags().Bool("yes", false, "with --agent, run the checks that cost tokens without asking")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		if *agent != "" && *agent != "junie" {
			return usageError{fmt.Errorf("there are checks only for --agent junie, not %q", *agent)}
		}
		var running *api.Status
		if status, err := api.Call[api.Status](cmd.Context(), c.client, http.MethodGet, "/api/status", nil); err == nil {
			running = &status
		}
		opened := false
		err := app.WithDoctor(cmd.Context(), app.Options{Version: c.version, DataDir: c.dataDir}, running, func(w doctor.Workstation) error {
			if opened = true; *agent != "" {
				return tryJunie(cmd, w)
			}
			return showFindings(cmd, w.Check(cmd.Context(), *dir))
		})
		if err != nil && !opened {
			return showFindings(cmd, []doctor.Finding{{Name: "Data folder", Status: doctor.Fail, Detail: err.Error()}})
		}
		return err
	}
	return jsonFlag(command)
}

func showFindings(cmd *cobra.Command, findings []doctor.Finding) error {
	err := show(cmd, findings, func([]doctor.Finding) {
		table("STATUS\tCHECK\tDETAIL", findings, func(f doctor.Finding) []any { return []any{f.Status, f.Name, f.Detail} })
	})
	if broken := slices.IndexFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Fail }); err == nil && broken >= 0 {
		return fmt.Errorf("%s: %s", findings[broken].Name, findings[broken].Detail)
	}
	return err
}

func tryJunie(cmd *cobra.Command, w doctor.Workstation) error {
	junie, err := w.PrepareJunie(cmd.Context())
	if err != nil {
		return err
	}
	plan := []string{"These checks start your Junie in an empty folder. They leave short sessions in its history."}
	for _, check := range trial.Checks() {
		cost := "free"
		if check.Turns > 0 {
			cost = fmt.Sprintf("costs tokens, %d short %s", check.Turns, pick(check.Turns == 1, "turn", "turns"))
		}
		plan = append(plan, fmt.Sprintf("  %s (%s)", check.Question, cost))
	}
	fmt.Fprintln(os.Stderr, strings.Join(plan, "\n"))
	spend, _ := cmd.Flags().GetBool("yes")
	spend = spend || agrees(cmd.Context(), "Run the ones that cost tokens too?")
	report, err := junie.Run(cmd.Context(), spend, func(result trial.Result) {
		if !wantsJSON(cmd) {
			say("\n%s\n  %s: %s", result.Question, result.Status, result.Answer)
		}
	})
	if err != nil {
		return err
	}
	err = show(cmd, report, func(doctor.JunieReport) {
		say("\nThe report is %s\nKeys, email addresses and your home folder are left out of it. Read it before you send it.", junie.ReportPath())
	})
	if err == nil && slices.ContainsFunc(report.Checks, func(result trial.Result) bool { return result.Status == trial.Failed }) {
		return errors.New("some checks failed; the report has what Junie sent")
	}
	return err
}
