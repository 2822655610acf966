package cli

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

// worktreeFlags adds the flags that give a new tab a worktree. The function that it returns reads them.
func worktreeFlags(command *cobra.Command) func() *api.WorktreeSetup {
	flags := command.Flags()
	wanted := flags.Bool("worktree", false, "give the tab a git worktree and a branch of its own")
	branch := flags.String("branch", "", "the worktree's branch")
	copied := flags.StringArray("copy", nil, "an ignored file to copy into the worktree (default: as last time)")
	setup := flags.String("setup", "", "a command that prepares the worktree (default: as last time)")
	return func() *api.WorktreeSetup {
		*copied = slices.DeleteFunc(*copied, func(name string) bool { return name == "" })
		chosen := api.WorktreeSetup{Branch: *branch, Copy: given(command, "copy", copied), Command: given(command, "setup", setup)}
		if !*wanted && chosen == (api.WorktreeSetup{}) {
			return nil
		}
		return &chosen
	}
}

func (c *cli) tabWorktreeCommand() *cobra.Command {
	merge := c.onTab("merge TAB", "Merge a tab's worktree into the branch it was made from", nil)
	message := merge.Flags().StringP("message", "m", "", "commit what is uncommitted with this message")
	merge.RunE = func(cmd *cobra.Command, args []string) error {
		outcome, err := api.Call[api.MergeOutcome](cmd.Context(), c.client, http.MethodPost,
			api.TabPath(args[0], "worktree", "merge"), api.MergeRequest{Message: *message})
		if err == nil && len(outcome.Conflicts) > 0 {
			return fmt.Errorf("nothing was merged. To hand it to the agent, send the tab this:\n\n%s", outcome.Prompt)
		}
		return err
	}
	discard := c.onTab("discard TAB", "Delete a tab's worktree and branch, and close the tab", c.discardWorktree)
	return group("worktree", "Merge or discard a tab's own worktree", merge, yesFlag(discard))
}

func (c *cli) discardWorktree(cmd *cobra.Command, args []string) error {
	path := api.TabPath(args[0], "worktree")
	state, err := api.Call[api.WorktreeState](cmd.Context(), c.client, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	lost := []string{fmt.Sprintf("%s and the branch %s would be deleted, with:", state.Top, state.Branch)}
	for _, commit := range state.Commits {
		lost = append(lost, "commit    "+commit)
	}
	lost = append(lost, describeChanges(state.Uncommitted)...)
	if len(state.Ignored) > 0 {
		lost = append(lost, "ignored   "+strings.Join(state.Ignored, ", "))
	}
	if len(lost) == 1 {
		lost = append(lost, "nothing that "+state.Base+" lacks")
	}
	if err := confirmed(cmd, lost, "Discard?"); err != nil {
		return err
	}
	return c.client.Do(cmd.Context(), http.MethodDelete, path+"?fingerprint="+state.Fingerprint, nil)
}
