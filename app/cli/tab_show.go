package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/internal/transcript"
)

func (c *cli) tabShowCommand() *cobra.Command {
	return jsonFlag(c.onTab("show TAB", "Print a tab's whole transcript", func(cmd *cobra.Command, args []string) error {
		return showTranscript(c, cmd, api.TabPath(args[0], "transcript"), func(tab api.Tab) {
			say("%s\n%s at %s in %s, %s", cmp.Or(tab.Title, "New tab"), tab.Agent, tab.Level, tab.Dir, tab.State)
		})
	}))
}

// showTranscript prints a reply of the form {name: head, "items": [...]} as it arrives, since it can be gigabytes.
func showTranscript[Head any](c *cli, cmd *cobra.Command, path string, showHead func(Head)) error {
	if wantsJSON(cmd) {
		return c.copyReply(cmd, path)
	}
	reply, err := c.client.Open(cmd.Context(), http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer reply.Close()
	decoder := json.NewDecoder(reply)
	skipTwoTokens := func() error {
		_, first := decoder.Token()
		_, second := decoder.Token()
		return cmp.Or(first, second)
	}
	var head Head
	if err := cmp.Or(skipTwoTokens(), decoder.Decode(&head), skipTwoTokens()); err != nil {
		return err
	}
	showHead(head)
	for decoder.More() {
		var item transcript.Item
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		say("%s", describeItem(item))
	}
	return skipTwoTokens() // fails on a reply that was cut short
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
