// Package cli is the command line. It is a client of the HTTP API, and holds no rules of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/internal/home"
)

const exitFailure, exitUsage = 1, 2

// cli is what every command shares.
type cli struct {
	version string
	dataDir string
	client  *api.Client
}

// failure marks an error from a command's work, as opposed to how it was called.
type failure struct{ error }

// usageError is how a command's work reports wrong usage.
type usageError struct{ error }

// Main runs the command line and returns the exit code. Metadata is the text of FyneApp.toml.
func Main(metadata string) int {
	attachConsole()
	dataDir, err := home.Dir()
	if err != nil {
		fmt.Fprintln(os.Stderr, "reins:", err)
		return exitFailure
	}
	c := &cli{version: versionIn(metadata), dataDir: dataDir, client: api.NewClient(dataDir)}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal is not caught, so that it ends even a command that is stuck.
	context.AfterFunc(ctx, stop)
	command, err := c.root().ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil { // whatever broke off, the signal is the cause
		err = failure{fmt.Errorf("interrupted: %w", err)}
	}
	fmt.Fprintln(os.Stderr, "reins:", printable(err.Error()))
	if _, failed := errors.AsType[failure](err); failed {
		return exitFailure
	}
	fmt.Fprintf(os.Stderr, "Run `%s --help` for usage.\n", command.CommandPath())
	return exitUsage
}

func (c *cli) root() *cobra.Command {
	cobra.MousetrapHelpText = "" // a double click on Windows starts the tray
	root := c.trayCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = c.version, true, true
	root.AddCommand(
		c.serveCommand(),
		c.statusCommand(),
		c.openCommand(),
		c.pairCommand(),
		c.devicesCommand(),
		c.windowCommand(),
		c.configCommand(),
		c.agentsCommand(),
		c.loginCommand("login", "Log in to an agent: prints the link, then reads what you paste"),
		c.loginCommand("logout", "Log out of an agent"),
		c.keysCommand(),
		c.tabCommand(),
		c.historyCommand(),
		c.doctorCommand(),
		c.projectCommand(),
		c.teamCommand(),
		c.hookCommand(),
		c.teamServerCommand(),
		c.openAPICommand(),
	)
	markFailures(root)
	return root
}

// markFailures tells the two exit codes apart, and makes a group with a missing or unknown subcommand wrong usage.
func markFailures(command *cobra.Command) {
	if run := command.RunE; run != nil {
		command.RunE = func(cmd *cobra.Command, args []string) error {
			err := run(cmd, args)
			if _, misused := errors.AsType[usageError](err); misused || err == nil {
				return err
			}
			return failure{err}
		}
	} else if command.Run == nil {
		command.Args = cobra.NoArgs
		command.RunE = func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("`%s` needs a subcommand", cmd.CommandPath())
		}
	}
	for _, child := range command.Commands() {
		markFailures(child)
	}
}

func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short}
	command.AddCommand(commands...)
	return command
}

func versionIn(metadata string) string {
	_, rest, _ := strings.Cut(metadata, `Version = "`)
	version, _, _ := strings.Cut(rest, `"`)
	return version
}
