package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"reins/app/desktop"
	"reins/app/window"
	"reins/internal/api"
)

func (c *cli) openCommand() *cobra.Command {
	command := &cobra.Command{Use: "open", Short: "Open Reins in the browser, signed in", Args: cobra.NoArgs}
	printOnly := command.Flags().Bool("print", false, "print the single-use link instead")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*printOnly {
			return desktop.Open(cmd.Context(), c.client, c.dataDir, "")
		}
		link, err := c.client.SignInLink(cmd.Context())
		if err == nil {
			fmt.Println(link)
		}
		return err
	}
	return command
}

func (c *cli) pairCommand() *cobra.Command {
	command := jsonFlag(&cobra.Command{Use: "pair", Short: "Show a QR that pairs a phone", Args: cobra.NoArgs})
	away := command.Flags().Bool("away", false, "the phone will be used away from home: prefer the workstation's Tailscale name")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		pairing, err := c.client.Pair(cmd.Context(), *away)
		if err != nil {
			return err
		}
		if wantsJSON(cmd) {
			return printJSON(pairing)
		}
		onTerminal := isatty.IsTerminal(os.Stdout.Fd())
		if err := drawQR(pairing.URL, onTerminal); err != nil {
			return err
		}
		describePairing(pairing, *away)
		if !onTerminal {
			return nil
		}
		return c.awaitPhone(cmd.Context(), pairing)
	}
	return command
}

func drawQR(link string, inColour bool) error {
	code, err := qrcode.New(link, qrcode.Low)
	if err != nil {
		return err
	}
	for line := range strings.Lines(code.ToSmallString(false)) {
		if line = strings.TrimSuffix(line, "\n"); inColour {
			// White on black whatever the theme, as not every camera reads an inverted code.
			line = "\x1b[97;40m" + line + "\x1b[0m"
		}
		fmt.Println(line)
	}
	return nil
}

func describePairing(pairing api.Pairing, away bool) {
	best := pairing.Links[0]
	say("Scan this with the phone's camera, or open %s and type %s", best.Address, pairing.Code)
	say("It works once, until %s.", time.UnixMilli(pairing.ExpiresAt).Format(time.Kitchen))
	for _, link := range pairing.Links[1:] {
		say("The code also works on %s (%s)", link.Address, link.Label)
	}
	for _, advice := range []string{best.Warning, pairing.Note} {
		if advice != "" {
			say("\n%s", advice)
		}
	}
	if !away && best.Warning != "" {
		say("Will you use the phone away from home? Then run `reins pair --away` instead.")
	}
}

func (c *cli) awaitPhone(ctx context.Context, pairing api.Pairing) error {
	say("\nWaiting for the phone. Ctrl+C ends the code.")
	status, err := c.client.AwaitPhone(ctx, pairing.PairingStatus, func() { say("Too many wrong tries have ended the typed code. The QR still works.") })
	switch {
	case errors.Is(err, context.Canceled):
		return nil
	case err != nil:
		return err
	case status.State != api.PairingUsed:
		return errors.New("the code has expired; run `reins pair` again")
	}
	say("Paired %s.", status.Device)
	return nil
}

// windowCommand is how the tray opens a window in a process of its own.
func (c *cli) windowCommand() *cobra.Command {
	command := group("window", "Show one of the tray's windows",
		&cobra.Command{
			Use: "pair", Short: "Show the Pair phone window", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return window.Pair(cmd.Context(), c.client) },
		},
		&cobra.Command{
			Use: "confirm ACTION QUESTION", Short: "Ask, and print true or false", Args: cobra.ExactArgs(2),
			RunE: func(_ *cobra.Command, args []string) error {
				confirmed, err := window.Confirm(args[0], args[1])
				fmt.Println(confirmed)
				return err
			},
		},
	)
	command.Hidden = true
	return command
}
