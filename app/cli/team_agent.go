package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/team"
	"reins/team/hook"
	"reins/team/tools"
)

// teamClient speaks for the tab whose agent started this process, if one did.
func (c *cli) teamClient() *api.Client {
	client := *c.client
	client.Token = os.Getenv(team.TokenVariable)
	return &client
}

// hookCommand never exits with 2, even on wrong usage: Junie would block the tool.
func (c *cli) hookCommand() *cobra.Command {
	var tool, event string
	events := strings.Join(config.TeamEvents(), ", ")
	command := &cobra.Command{
		Use: "hook --tool junie --event EVENT", Short: "Check an agent's tool call against its team's claims (agents run this)",
		RunE: func(cmd *cobra.Command, args []string) error {
			if tool != hook.Tool || !slices.Contains(config.TeamEvents(), event) || len(args) > 0 {
				return fmt.Errorf("the hook takes --tool %s, and --event with one of %s", hook.Tool, events)
			}
			if err := hook.Run(cmd.Context(), c.teamClient(), event, os.Stdin, os.Stdout); err != nil {
				warn([]string{"claims were not checked: " + err.Error()})
			}
			return nil
		},
	}
	command.Flags().StringVar(&tool, "tool", hook.Tool, "the agent that calls")
	command.Flags().StringVar(&event, "event", "", events)
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return failure{err} })
	return command
}

func (c *cli) teamServerCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve the team's tools by MCP, on stdin and stdout (agents run this)", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return tools.Serve(cmd.Context(), c.teamClient(), c.version)
		},
	}
}
