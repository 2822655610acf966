package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/internal/workspace/checkpoint"
	"reins/internal/workspace/snapshot"
)

func (c *cli) tabRewindCommand() *cobra.Command {
	return yesFlag(jsonFlag(c.onTab("rewind TAB ITEM", "Take the files and the conversation back to just before a message", func(cmd *cobra.Command, args []string) error {
		path := api.TabPath(args[0], "rewind", args[1])
		plan, err := api.Call[checkpoint.Comparison](cmd.Context(), c.client, http.MethodGet, path, nil)
		if err != nil {
			return err
		}
		if plan.Note != "" {
			fmt.Fprintln(os.Stderr, printable(plan.Note))
		}
		lines := append(describeChanges(plan.Files), describeLeft(plan.Left)...)
		if err := confirmed(cmd, append(lines, "This message and all after it leave the conversation."), "Rewind?"); err != nil {
			return err
		}
		return c.restore(cmd, args[0], path, api.RewindRequest{Paths: snapshot.Paths(plan.Files)})
	})))
}

func (c *cli) tabUndoCommand() *cobra.Command {
	return jsonFlag(c.onTab("undo TAB", "Bring back what the last rewind or discard replaced", func(cmd *cobra.Command, args []string) error {
		undoable, err := api.Call[[]checkpoint.Restoration](cmd.Context(), c.client, http.MethodGet, api.TabPath(args[0], "changes", "undo"), nil)
		if err != nil {
			return err
		}
		if len(undoable) == 0 {
			return errors.New("this tab has no rewind or discard to undo")
		}
		return c.restore(cmd, args[0], api.TabPath(args[0], "changes", "undo", strconv.FormatInt(undoable[0].ID, 10)), nil)
	}))
}

func (c *cli) restore(cmd *cobra.Command, tab, path string, request any) error {
	done, err := api.Call[checkpoint.Restored](cmd.Context(), c.client, http.MethodPost, path, request)
	if err != nil {
		return err
	}
	return show(cmd, done, func(done checkpoint.Restored) {
		for _, path := range done.Paths {
			say("restored  %s", path)
		}
		for _, line := range describeLeft(done.Left) {
			say("%s", line)
		}
		if done.Note != "" {
			say("%s", done.Note)
		}
		if done.Undo != 0 {
			say("`reins tab undo %s` undoes this.", tab)
		}
	})
}

func describeChanges(changes []snapshot.FileChange) (lines []string) {
	for _, change := range changes {
		verb := "change"
		if change.Created {
			verb = "create"
		} else if change.Deleted {
			verb = "delete"
		}
		lines = append(lines, fmt.Sprintf("%-9s %s (+%d -%d)", verb, change.Path, change.Added, change.Removed))
	}
	return lines
}

func describeLeft(left []checkpoint.LeftFile) (lines []string) {
	for _, file := range left {
		lines = append(lines, fmt.Sprintf("left      %s: %s", file.Path, file.Reason))
	}
	return lines
}

func yesFlag(command *cobra.Command) *cobra.Command {
	command.Flags().BoolP("yes", "y", false, "do not ask first")
	return command
}

// confirmed shows what would happen and asks, unless --yes was given.
func confirmed(cmd *cobra.Command, preview []string, question string) error {
	if yes, _ := cmd.Flags().GetBool("yes"); yes {
		return nil
	}
	out := os.Stdout
	if wantsJSON(cmd) {
		out = os.Stderr
	}
	fmt.Fprintln(out, printable(strings.Join(preview, "\n")))
	if !agrees(cmd.Context(), question) {
		return errors.New("nothing was changed; answer y, or pass --yes, to go ahead")
	}
	return nil
}
