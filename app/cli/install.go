package cli

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

func agentPath(id, rest string) string { return "/api/agents/" + url.PathEscape(id) + rest }

func (c *cli) installCommand(name, short string) *cobra.Command {
	var order api.InstallOrder
	command := &cobra.Command{
		Use: name + " ID", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: firstArgument(c.completeAgents()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.client.Do(cmd.Context(), http.MethodPost, agentPath(args[0], "/install"), order); err != nil {
				return err
			}
			var shown []string
			for agent, err := range c.client.FollowAgent(cmd.Context(), args[0]) {
				switch install := agent.Install; {
				case err != nil:
					return err
				case install.Running:
					for _, line := range install.Lines {
						if !slices.Contains(shown, line) {
							cmd.PrintErrln(printable(line))
						}
					}
					shown = install.Lines
				case install.Failed || install.Waiting:
					return errors.New(install.Result)
				default:
					say("%s: %s", agent.Name, install.Result)
					return nil
				}
			}
			return nil
		},
	}
	command.Flags().StringVar(&order.Version, "version", "", "this version, in place of the newest")
	return command
}
