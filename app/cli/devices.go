package cli

import (
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

func (c *cli) devicesCommand() *cobra.Command {
	when := func(millis int64) string { return time.UnixMilli(millis).Format(time.DateTime) }
	audit := jsonFlag(&cobra.Command{Use: "audit", Short: "List who paired, approved or changed what, the newest first", Args: cobra.NoArgs})
	before := audit.Flags().Int64("before", 0, "list the entries older than this `ID`")
	audit.RunE = func(cmd *cobra.Command, _ []string) error {
		return fetchAndShow(c, cmd, fmt.Sprint("/api/audit?before=", *before), func(entries []api.AuditEntry) {
			table("ID\tWHEN\tDEVICE\tACTION\tDETAIL", entries, func(e api.AuditEntry) []any {
				return []any{e.ID, when(e.At), e.Device, e.Action, e.Detail}
			})
		})
	}
	return group("devices", "List and revoke paired phones", audit,
		jsonFlag(&cobra.Command{
			Use: "list", Short: "List the paired devices", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return fetchAndShow(c, cmd, "/api/devices", func(devices []api.Device) {
					table("ID\tNAME\tLAST SEEN", devices, func(d api.Device) []any { return []any{d.ID, d.Name, when(d.LastSeen)} })
				})
			},
		}),
		&cobra.Command{
			Use: "revoke ID", Short: "Sign a device out for good, at once", Args: cobra.ExactArgs(1),
			ValidArgsFunction: firstArgument(completeFrom(c, "/api/devices", func(d api.Device) string { return d.ID + "\t" + d.Name })),
			RunE: func(cmd *cobra.Command, args []string) error {
				return c.client.Do(cmd.Context(), http.MethodDelete, "/api/devices/"+url.PathEscape(args[0]), nil)
			},
		},
		jsonFlag(&cobra.Command{
			Use: "certificate", Short: "Print the fingerprint of the certificate that phones install", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return fetchAndShow(c, cmd, "/api/reach", func(reach api.Reach) { say("SHA-256 %s", reach.Fingerprint) })
			},
		}),
	)
}
