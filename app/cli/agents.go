package cli

import (
	"net/http"
	"path/filepath"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

func (c *cli) agentsCommand() *cobra.Command {
	return group("agents", "List, install and add agents",
		c.installCommand("install", "Install an agent, with no root"),
		c.installCommand("update", "Update an agent, if there is a newer build"),
		jsonFlag(&cobra.Command{
			Use: "list", Short: "List the agents", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				list, err := api.Call[[]api.AgentStatus](cmd.Context(), c.client, http.MethodPost, "/api/agents/check", api.AgentCheck{})
				if err != nil {
					return err
				}
				return show(cmd, list, func(list []api.AgentStatus) {
					table("ID\tINSTALLED\tVERSION\tLOGIN", list, func(a api.AgentStatus) []any {
						return []any{a.ID, a.Installed, a.Version, a.Login.Text}
					})
				})
			},
		}),
		&cobra.Command{
			Use: "add ID -- COMMAND [ARG...]", Short: "Add any other ACP agent", Args: cobra.MinimumNArgs(2),
			RunE: func(cmd *cobra.Command, args []string) (err error) {
				// The agent will start in a project's folder, not in this one.
				if filepath.Base(args[1]) != args[1] {
					if args[1], err = filepath.Abs(args[1]); err != nil {
						return err
					}
				}
				return c.client.Do(cmd.Context(), http.MethodPost, "/api/agents", api.CustomAgent{ID: args[0], Command: args[1:]})
			},
		},
	)
}

func (c *cli) completeAgents() cobra.CompletionFunc {
	return completeFrom(c, "/api/agents", func(a api.AgentStatus) string { return a.ID + "\t" + a.Name })
}
