package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/internal/transcript"
)

func (c *cli) tabShowCommand() *cobra.Command {
	return jsonFlag(c.onTab("show TAB", "Print a tab's whole transcript", func(cmd *cobra.Command, args []string) error {
		path := api.TabPath(args[0], "transcript")
		if wantsJSON(cmd) {
			return c.copyReply(cmd, path)
		}
		return fetchAndShow(c, cmd, path, func(shown api.TabTranscript) {
			say("%s\n%s at %s in %s, %s", cmp.Or(shown.Tab.Title, "New tab"), shown.Tab.Agent, shown.Tab.Level, shown.Tab.Dir, shown.Tab.State)
			for _, item := range shown.Items {
				say("%s", describeItem(item))
			}
		})
	}))
}

func describeItem(item transcript.Item) string {
	lines := []string{fmt.Sprintf("\n[%s %s, %s]", item.Kind, item.ID, item.Status)}
	if item.Command != "" {
		lines = append(lines, "$ "+exact(item.Command))
	} else {
		lines = append(lines, cmp.Or(item.Text, exact(item.Title)), exact(item.Input))
	}
	for _, diff := range item.Diffs {
		lines = append(lines, fmt.Sprintf("%s +%d -%d", exact(diff.Path), diff.Added, diff.Removed))
	}
	for _, field := range item.Fields {
		for _, option := range field.Options {
			lines = append(lines, "- "+option.Label)
		}
	}
	var text strings.Builder
	for _, line := range append(lines, item.Output, item.Note) {
		if line != "" {
			text.WriteString(strings.TrimRight(line, "\n") + "\n")
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// watched is one line of `tab watch --json`.
type watched struct {
	Tab     *api.Tab           `json:"tab,omitempty"`
	Item    any                `json:"item,omitempty"`
	Append  *transcript.Append `json:"append,omitempty"`
	Removed string             `json:"removed,omitempty"`

	item *transcript.Item
}

func (c *cli) tabWatchCommand() *cobra.Command {
	return jsonFlag(c.onTab("watch TAB", "Print a tab's state, then each change from now on", func(cmd *cobra.Command, args []string) error {
		for event, err := range c.client.Events(cmd.Context(), api.Subscription{Tab: args[0], Whole: true}) {
			if cmd.Context().Err() != nil {
				return nil
			} else if err != nil {
				return err
			}
			for _, line := range linesOf(event, args[0]) {
				if err := show(cmd, line, printWatched); err != nil {
					return err
				}
			}
		}
		return nil
	}))
}

func linesOf(event api.Event, tab string) (lines []watched) {
	if changes := event.Changes; changes != nil {
		for _, added := range changes.Appends {
			lines = append(lines, watched{Append: &added})
		}
		for _, item := range changes.Items {
			// Of the past, only what is still open is printed: later lines refer to it.
			if !changes.Reset || item.Status.Open() {
				lines = append(lines, watched{Item: item.Printed(), item: &item})
			}
		}
		for _, id := range changes.Removed {
			lines = append(lines, watched{Removed: id})
		}
	}
	for _, changed := range event.Tabs {
		if changed.ID == tab {
			lines = append(lines, watched{Tab: &changed})
		}
	}
	return lines
}

// printWatched shows items once they are finished or wait for the user, since a terminal cannot redraw them.
func printWatched(line watched) {
	if item := line.item; item != nil && (item.Status == transcript.Running) == (item.Kind == transcript.User) {
		say("%s", describeItem(*item))
	}
}
