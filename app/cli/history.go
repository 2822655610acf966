package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

// shownByDefault is a few screens of a terminal.
const shownByDefault = 50

func (c *cli) historyCommand() *cobra.Command {
	return group("history", "Find, read and count past conversations",
		c.historyImportCommand(), c.historyListCommand(), c.historySearchCommand(), c.historyStatsCommand(),
		c.historyShowCommand(), c.historyExportCommand(), c.historyContinueCommand(), c.backupMemoryCommand(),
		c.onConversation("delete ID", "Delete a conversation and its raw copy for good; Junie's own files stay", func(cmd *cobra.Command, path string) error {
			return c.client.Do(cmd.Context(), http.MethodDelete, path, nil)
		}),
	)
}

func (c *cli) onConversation(use, short string, run func(cmd *cobra.Command, path string) error) *cobra.Command {
	const path = "/api/history/conversations"
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(1),
		ValidArgsFunction: firstArgument(completeFrom(c, path+"?limit=200", func(a api.Archived) string { return a.ID + "\t" + a.Title })),
		RunE:              func(cmd *cobra.Command, args []string) error { return run(cmd, path+"/"+url.PathEscape(args[0])) },
	}
}

// filterFlags gives a command the flags of api.HistoryFilter, and returns a function that reads them.
func filterFlags(command *cobra.Command) func() url.Values {
	flags := command.Flags()
	values := map[string]*string{
		"source": flags.String("source", "", "junie, junie-cli, junie-ide or tab"),
		"dir":    flags.String("dir", "", "only this folder, and those inside it"),
		"model":  flags.String("model", "", "only this model"),
		"since":  flags.String("since", "", "a date such as 2026-08-01, or an age such as 30d"),
		"until":  flags.String("until", "", "as --since"),
	}
	return func() url.Values {
		query := url.Values{}
		for name, value := range values {
			if *value != "" {
				query.Set(name, *value)
			}
		}
		if dir, err := filepath.Abs(query.Get("dir")); err == nil && query.Has("dir") {
			query.Set("dir", dir)
		}
		return query
	}
}

// listing completes a command that fetches conversations. Its arguments are the text to search for.
func (c *cli) listing(command *cobra.Command, forPeople func([]api.Archived)) *cobra.Command {
	filter := filterFlags(command)
	limit := command.Flags().Uint("limit", shownByDefault, "how many to print; 0 is all, as is the default of list --json")
	sort := command.Flags().String("sort", "", "best, newest, oldest, cost or title")
	command.RunE = func(cmd *cobra.Command, words []string) error {
		query, text := filter(), strings.Join(words, " ")
		if len(words) > 0 && strings.TrimSpace(text) == "" {
			return usageError{errors.New("give some text to search for")}
		}
		if cmd.Flags().Changed("limit") || !wantsJSON(cmd) || text != "" {
			query.Set("limit", strconv.FormatUint(uint64(*limit), 10))
		}
		query.Set("q", text)
		query.Set("sort", *sort)
		return fetchAndShow(c, cmd, "/api/history/conversations?"+query.Encode(), forPeople)
	}
	return jsonFlag(command)
}

func when(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04") }

func dollars(cost float64) string { return fmt.Sprintf("$%.4f", cost) }

func (c *cli) historyListCommand() *cobra.Command {
	return c.listing(&cobra.Command{Use: "list", Short: "List conversations, newest first", Args: cobra.NoArgs}, func(list []api.Archived) {
		if len(list) == 0 {
			say("No conversations. `reins history import` reads Junie's.")
			return
		}
		table("ID\tSOURCE\tLAST ACTIVE\tEST. COST\tFOLDER\tTITLE", list, func(a api.Archived) []any {
			return []any{a.ID, a.Source, when(a.UpdatedAt), dollars(a.Usage.Cost), a.Dir, a.Title}
		})
	})
}

func (c *cli) historySearchCommand() *cobra.Command {
	command := &cobra.Command{Use: "search TEXT", Short: "Find the conversations in which one message holds all these words", Args: cobra.MinimumNArgs(1)}
	return c.listing(command, func(list []api.Archived) {
		if len(list) == 0 {
			say("Nothing matches.")
		}
		for _, found := range list {
			say("%s  %s  %s", found.ID, when(found.UpdatedAt), cmp.Or(found.Title, "Untitled"))
			for _, hit := range found.Hits {
				var snippet strings.Builder
				for _, span := range hit.Snippet {
					snippet.WriteString(span.Text)
				}
				say("    %s: %s", hit.Kind, snippet.String())
			}
		}
	})
}

func (c *cli) historyStatsCommand() *cobra.Command {
	command := &cobra.Command{Use: "stats", Short: "Add up tokens and estimated cost by day, model, folder and agent", Args: cobra.NoArgs}
	filter := filterFlags(command)
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		return fetchAndShow(c, cmd, "/api/history/stats?"+filter().Encode(), func(stats api.Stats) {
			section := func(heading string, rows []api.StatsRow) {
				table(heading+"\tINPUT\tCACHE READ\tCACHE WRITE\tOUTPUT\tEST. COST", rows, func(row api.StatsRow) []any {
					name, u := row.Name, row.Usage
					if row.Maker != "" {
						name += " (" + row.Maker + ")"
					}
					return []any{name, u.Input, u.CacheRead, u.CacheWrite, u.Output, dollars(u.Cost)}
				})
			}
			section("DAY", stats.Days)
			section("\nMODEL", stats.Models)
			section("\nFOLDER", stats.Folders)
			section("\nAGENT", append(stats.Agents, api.StatsRow{Name: "Total", Usage: stats.Total}))
		})
	}
	return jsonFlag(command)
}

func (c *cli) historyShowCommand() *cobra.Command {
	return jsonFlag(c.onConversation("show ID", "Print a conversation's whole transcript", func(cmd *cobra.Command, path string) error {
		return showTranscript(c, cmd, path+"/json", func(head api.ArchivedDetail) {
			say("%s\n%s in %s, %s, estimated cost %s", cmp.Or(head.Title, "Untitled"), head.Source, head.Dir, when(head.UpdatedAt), dollars(head.Usage.Cost))
			if head.Resume != "" {
				say("Resume it with: %s", head.Resume)
			}
		})
	}))
}

func (c *cli) historyExportCommand() *cobra.Command {
	return jsonFlag(c.onConversation("export ID", "Print a conversation as Markdown, or as JSON", func(cmd *cobra.Command, path string) error {
		if wantsJSON(cmd) {
			return c.copyReply(cmd, path+"/json")
		}
		return c.copyReply(cmd, path+"/markdown")
	}))
}

func (c *cli) historyContinueCommand() *cobra.Command {
	var request api.Continuation
	command := c.onConversation("continue ID", "Carry on from a conversation in a tab, and print the tab's id", func(cmd *cobra.Command, path string) (err error) {
		if request.Dir != "" {
			if request.Dir, err = filepath.Abs(request.Dir); err != nil {
				return err
			}
		}
		tab, err := api.Call[api.Tab](cmd.Context(), c.client, http.MethodPost, path+"/continue", request)
		if err == nil {
			say("%s", tab.ID)
		}
		return err
	})
	command.Flags().StringVar(&request.Dir, "dir", "", "the folder to work in, where the conversation's own is unknown or gone")
	command.Flags().BoolVar(&request.Trust, "trust", false, "trust whatever the folder would run")
	return command
}
