package cli

import (
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/internal/settings"
)

func (c *cli) configCommand() *cobra.Command {
	path := func(key string) string { return "/api/config/" + url.PathEscape(key) }
	keys := firstArgument(completeFrom(c, "/api/config", func(s settings.Setting) string { return s.Key + "\t" + s.Help }))
	set := &cobra.Command{
		Use: "set KEY VALUE", Short: "Change a setting", Args: cobra.ExactArgs(2), ValidArgsFunction: keys,
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.client.Do(cmd.Context(), http.MethodPut, path(args[0]), api.SettingValue{Value: args[1]})
		},
	}
	set.Flags().SetInterspersed(false) // a value can be flags for an agent
	return group("config", "Read and change the workstation's settings", set,
		jsonFlag(&cobra.Command{
			Use: "get KEY", Short: "Print a setting", Args: cobra.ExactArgs(1), ValidArgsFunction: keys,
			RunE: func(cmd *cobra.Command, args []string) error {
				return fetchAndShow(c, cmd, path(args[0]), func(s settings.Setting) { say("%s", s.Value) })
			},
		}),
		jsonFlag(&cobra.Command{
			Use: "list", Short: "List the settings", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return fetchAndShow(c, cmd, "/api/config", func(list []settings.Setting) {
					table("KEY\tVALUE\tMEANING", list, func(s settings.Setting) []any { return []any{s.Key, s.Value, s.Help} })
				})
			},
		}),
	)
}
