package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"reins/app"
	"reins/app/desktop"
	"reins/app/tray"
	"reins/internal/api"
	"reins/server"
)

func (c *cli) trayCommand() *cobra.Command {
	return c.runCommand(&cobra.Command{
		Use:   "reins",
		Short: "Run coding agents in tabs, and join them from a phone",
		Long:  "Reins runs Junie and other coding agents in tabs, and a phone joins the same tabs.\nWith no command it starts, with an icon in the tray where there is one.",
	}, true)
}

func (c *cli) serveCommand() *cobra.Command {
	return c.runCommand(&cobra.Command{Use: "serve", Short: "Run with no tray"}, false)
}

func (c *cli) runCommand(command *cobra.Command, withTray bool) *cobra.Command {
	port := command.Flags().Uint16("port", 0, "the desktop's port on loopback; 0 picks a free one (default: the one used last)")
	phoneAddr := command.Flags().String("phone-addr", "", "`HOST:PORT` for the phone's HTTPS listener (default: every private address)")
	command.Args = cobra.NoArgs
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		options := app.Options{Version: c.version, DataDir: c.dataDir, PhoneAddr: *phoneAddr}
		if cmd.Flags().Changed("port") {
			options.Port = new(int(*port))
		}
		return c.run(cmd.Context(), options, withTray)
	}
	return command
}

func (c *cli) run(ctx context.Context, options app.Options, withTray bool) error {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	running, err := app.Start(ctx, options)
	if errors.Is(err, app.ErrRunning) && withTray && desktop.HasDisplay() {
		say("Reins is already running; opening it.")
		return desktop.Open(ctx, c.client, c.dataDir, "")
	}
	if err != nil {
		return err
	}
	fmt.Println("listening on", running.URL)
	if withTray {
		tray.Run(ctx, c.client, c.dataDir, quit)
	}
	<-ctx.Done()
	return running.Close()
}

func (c *cli) statusCommand() *cobra.Command {
	return jsonFlag(&cobra.Command{
		Use: "status", Short: "Describe the running app", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fetchAndShow(c, cmd, "/api/status", func(status api.Status) {
				say("Reins %s, process %d, on %s", status.Version, status.PID, status.URL)
				if status.PhoneURL != "" {
					say("Phones reach it on %s", status.PhoneURL)
				}
			})
		},
	})
}

func (c *cli) openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use: "openapi", Short: "Print the OpenAPI description of the HTTP API", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return printJSON(server.New(c.version, &server.Services{}).OpenAPI())
		},
	}
}
