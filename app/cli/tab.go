package cli

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"reins/agents"
	"reins/internal/api"
)

func (c *cli) tabCommand() *cobra.Command {
	return group("tab", "Work with tabs",
		c.tabNewCommand(), c.tabSetCommand(), c.tabListCommand(),
		c.tabSendCommand(), c.tabAnswerCommand(), c.tabShowCommand(), c.tabWatchCommand(),
		c.tabSessionsCommand(), c.tabAdoptCommand(),
		c.tabRewindCommand(), c.tabUndoCommand(), c.tabWorktreeCommand(),
		jsonFlag(c.onTab("fork TAB", "Open a tab on a copy of this one's session", func(cmd *cobra.Command, args []string) error {
			return c.openTab(cmd, api.TabPath(args[0], "fork"), nil)
		})),
		c.onTab("retry TAB ITEM", "Send a failed or interrupted message again", func(cmd *cobra.Command, args []string) error {
			return c.client.Do(cmd.Context(), http.MethodPost, api.TabPath(args[0], "messages", args[1], "retry"), nil)
		}),
		c.tabVerb("stop", "Stop the running turn and hold the queue"),
		c.tabVerb("resume", "Let a held queue run"),
		c.tabVerb("close", "Close a tab and end its agent"),
		c.tabVerb("reopen", "Reopen a closed tab"),
	)
}

// onTab makes a command whose first argument is a tab. It takes as many arguments as use names.
func (c *cli) onTab(use, short string, run func(*cobra.Command, []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(strings.Count(use, " ")), RunE: run,
		ValidArgsFunction: firstArgument(completeFrom(c, "/api/tabs", func(tab api.Tab) string { return tab.ID + "\t" + tab.Title })),
	}
}

func (c *cli) tabVerb(verb, short string) *cobra.Command {
	return jsonFlag(c.onTab(verb+" TAB", short, func(cmd *cobra.Command, args []string) error {
		return c.actOnTab(cmd, http.MethodPost, args[0], nil, verb)
	}))
}

// actOnTab prints nothing for people, and with --json the tab as it then is.
func (c *cli) actOnTab(cmd *cobra.Command, method, tab string, request any, below ...string) error {
	if err := c.client.Do(cmd.Context(), method, api.TabPath(tab, below...), request); err != nil || !wantsJSON(cmd) {
		return err
	}
	return c.copyReply(cmd, api.TabPath(tab))
}

func (c *cli) openTab(cmd *cobra.Command, path string, request any) error {
	tab, err := api.Call[api.Tab](cmd.Context(), c.client, http.MethodPost, path, request)
	if err != nil {
		return err
	}
	return show(cmd, tab, func(tab api.Tab) { say("%s", tab.ID) })
}

func (c *cli) tabNewCommand() *cobra.Command {
	command := jsonFlag(&cobra.Command{Use: "new", Short: "Open a tab and print its id", Args: cobra.NoArgs})
	dir := command.Flags().String("dir", ".", "the project's folder")
	_ = command.MarkFlagDirname("dir")
	change, worktree := c.tabFlags(command), worktreeFlags(command)
	command.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		request := api.NewTab{Worktree: worktree()}
		if request.TabChange, err = change(); err != nil {
			return err
		}
		if request.Dir, err = filepath.Abs(*dir); err != nil {
			return err
		}
		return c.openTab(cmd, "/api/tabs", request)
	}
	return command
}

func (c *cli) tabSetCommand() *cobra.Command {
	command := jsonFlag(c.onTab("set TAB", "Change a tab's title, agent or settings", nil))
	change := c.tabFlags(command)
	command.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := change()
		if err != nil {
			return err
		}
		return c.actOnTab(cmd, http.MethodPatch, args[0], request)
	}
	return command
}

// tabFlags adds the flags that new and set share. The function that it returns reads those that were given.
func (c *cli) tabFlags(command *cobra.Command) func() (api.TabChange, error) {
	levels := []string{string(agents.Ask), string(agents.Auto), string(agents.Full)}
	flags := command.Flags()
	agent := flags.String("agent", "", "the agent's id")
	level := flags.String("level", "", "ask, auto or full")
	plan := flags.Bool("plan", false, "plan without editing; --plan=false turns it off")
	model := flags.String("model", "", "the model's id or name")
	effort := flags.String("effort", "", "how hard the model thinks, such as low or high")
	title := flags.String("title", "", "the tab's name")
	trust := flags.Bool("trust", false, trustHelp)
	// These fail only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("agent", c.completeAgents())
	_ = command.RegisterFlagCompletionFunc("level", cobra.FixedCompletions(levels, cobra.ShellCompDirectiveNoFileComp))
	return func() (api.TabChange, error) {
		if flags.Changed("level") && !slices.Contains(levels, *level) {
			return api.TabChange{}, usageError{fmt.Errorf("--level is ask, auto or full, not %q", *level)}
		}
		return api.TabChange{
			Agent: given(command, "agent", agent), Level: (*agents.Level)(given(command, "level", level)), Plan: given(command, "plan", plan),
			Model: given(command, "model", model), Effort: given(command, "effort", effort), Title: given(command, "title", title), Trust: *trust,
		}, nil
	}
}

const trustHelp = "trust the MCP servers and hooks that the folder holds now"

func given[T any](command *cobra.Command, flag string, value *T) *T {
	if command.Flags().Changed(flag) {
		return value
	}
	return nil
}

func (c *cli) tabListCommand() *cobra.Command {
	command := jsonFlag(&cobra.Command{Use: "list", Short: "List the open tabs", Args: cobra.NoArgs})
	closed := command.Flags().Bool("closed", false, "list the closed ones instead")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		tabs, err := c.client.Tabs(cmd.Context(), *closed)
		if err != nil {
			return err
		}
		return show(cmd, tabs, func(tabs []api.Tab) {
			table("ID\tSTATE\tAGENT\tLEVEL\tFOLDER\tTITLE", tabs, func(t api.Tab) []any { return []any{t.ID, t.State, t.Agent, t.Level, t.Dir, t.Title} })
		})
	}
	return command
}

func (c *cli) tabSessionsCommand() *cobra.Command {
	command := jsonFlag(&cobra.Command{Use: "sessions [WORD...]", Short: "List the past sessions that a tab can adopt"})
	agent := command.Flags().String("agent", "", "ask only this agent")
	command.RunE = func(cmd *cobra.Command, words []string) error {
		query := url.Values{"agent": {*agent}, "q": {strings.Join(words, " ")}}
		return fetchAndShow(c, cmd, "/api/sessions?"+query.Encode(), func(sessions []agents.PastSession) {
			table("AGENT\tSESSION\tUPDATED\tFOLDER\tTITLE", sessions, func(s agents.PastSession) []any {
				return []any{s.Agent, s.SessionID, time.UnixMilli(s.UpdatedAt).Format("2006-01-02 15:04"), s.Dir, s.Title}
			})
		})
	}
	return command
}

func (c *cli) tabAdoptCommand() *cobra.Command {
	command := jsonFlag(&cobra.Command{
		Use: "adopt AGENT SESSION_ID", Short: "Open a tab that continues a past session, and print its id",
		Args: cobra.ExactArgs(2), ValidArgsFunction: firstArgument(c.completeAgents()),
	})
	trust := command.Flags().Bool("trust", false, trustHelp)
	command.RunE = func(cmd *cobra.Command, args []string) error {
		return c.openTab(cmd, "/api/tabs/adopt", api.Adoption{Agent: args[0], SessionID: args[1], Trust: *trust})
	}
	return command
}
