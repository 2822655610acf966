package cli

import (
	"net/http"
	"path/filepath"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

func (c *cli) agentsCommand() *cobra.Command {
	return group("agents", "List and add agents",
		jsonFlag(&cobra.Command{
			Use: "list", Short: "List the agents", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return fetchAndShow(c, cmd, "/api/agents", func(list []api.AgentStatus) {
					table("ID\tINSTALLED\tVERSION\tLOGGED IN\tKEY", list, func(a api.AgentStatus) []any {
						return []any{a.ID, a.Installed, a.Version, a.LoggedIn, a.KeyName}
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
