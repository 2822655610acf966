package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/project/edit"
)

// projectEdit makes a command that shows a plan and then applies it.
func (c *cli) projectEdit(use, short string, args cobra.PositionalArgs, makePlan func(inProject) (*edit.Plan, error)) *cobra.Command {
	command := c.projectRun(use, short, args, func(p inProject) error {
		plan, err := makePlan(p)
		if err != nil {
			return err
		}
		preview := plan.Preview()
		if !wantsJSON(p.cmd) {
			showPreview(preview)
		}
		if preview.Diffs != nil && !p.isSet("dry-run") {
			if err := consent(p, preview); err != nil {
				return err
			}
			if err := plan.Apply(); err != nil {
				return err
			}
			preview.Applied = true
		}
		return show(p.cmd, preview, func(api.EditPreview) {
			say("%s", pick(preview.Applied, "Done.", pick(preview.Diffs == nil, "Nothing to change.", "Nothing was written.")))
		})
	})
	command.Flags().BoolP("yes", "y", false, "go ahead without asking, despite any warning")
	command.Flags().Bool("dry-run", false, "show the change without making it")
	return command
}

func scopeFlag(usage string, command *cobra.Command) *cobra.Command {
	command.Flags().String("scope", "", usage)
	return command
}

// The two meanings of --scope.
const scopeToWrite, scopeToPick = "project (the default) or user", "which one, if the name is not enough"

// consent asks a person. A script goes ahead unless there is a warning.
func consent(p inProject, preview api.EditPreview) error {
	switch {
	case p.isSet("yes"):
		return nil
	case isatty.IsTerminal(os.Stdin.Fd()) && !wantsJSON(p.cmd):
		if !agrees(p.cmd.Context(), "Make this change?") {
			return errors.New("nothing was written")
		}
	case preview.Warnings != nil:
		return fmt.Errorf("%s\nNothing was written; to accept that, repeat the command with --yes", strings.Join(preview.Warnings, "\n"))
	}
	return nil
}

func agrees(ctx context.Context, question string) bool {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-ctx.Done():
		return false
	}
}

func showPreview(preview api.EditPreview) {
	for _, diff := range preview.Diffs {
		say("=== %s%s", diff.Path, pick(diff.Created, " (new)", pick(diff.Deleted, " (deleted)", "")))
		for _, hunk := range diff.Hunks {
			say("@@ line %d", max(hunk.Lines[0].New, hunk.Lines[0].Old))
			for _, line := range hunk.Lines {
				say("%s", line.Unified())
			}
		}
		if diff.Truncated || diff.Binary {
			say("(not shown in full)")
		}
	}
	if brings := preview.Brings; brings != nil {
		say("It brings:")
		sayAll("  skill ", brings.Skills...)
		sayAll("  agent ", brings.Agents...)
		sayAll("  command /", brings.Commands...)
		sayAll("  guidelines ", brings.Guidelines...)
		sayAll("  MCP server ", brings.Servers...)
		sayAll("  hook ", brings.Hooks...)
	}
	sayAll("Note: ", preview.Notes...)
	sayAll("Warning: ", preview.Warnings...)
}

func sayAll(prefix string, lines ...string) {
	for _, line := range lines {
		say("%s%s", prefix, line)
	}
}

// warn reports the files that a list had to leave out.
func warn(problems []string) {
	for _, problem := range problems {
		fmt.Fprintln(os.Stderr, "reins:", printable(problem))
	}
}
