package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"reins/agents"
	"reins/internal/api"
)

func (c *cli) loginCommand(name, short string) *cobra.Command {
	return &cobra.Command{
		Use: name + " ID", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: firstArgument(c.completeAgents()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.client.Do(cmd.Context(), http.MethodPost, agentPath(args[0], "/"+name), nil); err != nil {
				return err
			}
			err := c.followLogin(cmd, args[0])
			if cmd.Context().Err() != nil { // Ctrl+C
				return errors.Join(errors.New("cancelled"),
					c.client.Do(context.WithoutCancel(cmd.Context()), http.MethodDelete, agentPath(args[0], "/login"), nil))
			}
			if err == nil && name == "login" {
				return c.requireLogin(cmd.Context(), args[0])
			}
			return err
		},
	}
}

func (c *cli) followLogin(cmd *cobra.Command, id string) error {
	ctx, giveUp := context.WithCancelCause(cmd.Context())
	defer giveUp(nil)
	var shown api.LoginState
	for agent, err := range c.client.FollowAgent(ctx, id) {
		flow := agent.Login.Flow
		switch {
		case err != nil:
			return cmp.Or(context.Cause(ctx), err)
		case flow == nil:
			say("%s: %s", agent.Name, agent.Login.Text)
			return nil
		case flow.State == shown:
		case flow.State == api.LoginFailed:
			return errors.New(flow.Text)
		case flow.State == api.LoginTerminal:
			say("%s", flow.Text)
			if err := c.attach(ctx, flow.Terminal); err != nil {
				return err
			}
		case flow.State == api.LoginLink && flow.Paste == "":
			say("Open this link and enter the code %s:\n%s", flow.Code, flow.Link)
		case flow.State == api.LoginLink:
			say("Open this link and approve:\n%s\n%s", flow.Link, map[agents.Paste]string{
				agents.PasteCode: "Then paste the code that it shows.",
				agents.PasteAddress: "On this machine that is all. Elsewhere it ends on a localhost page that does not load: " +
					"paste that page's whole address.",
			}[flow.Paste])
			go func() {
				if err := c.paste(ctx, cmd, id); err != nil {
					giveUp(err)
				}
			}()
		}
		shown = flow.State
	}
	return nil
}

// paste offers lines of stdin until one is accepted. With no lines at all, a browser may still finish the login.
func (c *cli) paste(ctx context.Context, cmd *cobra.Command, id string) (refused error) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		err := c.client.Do(ctx, http.MethodPost, agentPath(id, "/login/paste"), api.Pasted{Text: lines.Text()})
		if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Status == http.StatusConflict {
			return nil // The flow has ended, and tells how.
		}
		cmd.PrintErrln(printable(err.Error()))
		refused = errors.New("nothing that was pasted was accepted; `reins login " + id + "` carries on with this login")
	}
	return refused
}

func (c *cli) requireLogin(ctx context.Context, id string) error {
	for agent, err := range c.client.FollowAgent(ctx, id) {
		if err == nil && !agent.Login.Account && !agent.Login.OwnProvider {
			return errors.New("the login was cancelled on another screen")
		}
		return err
	}
	return nil
}

// attach joins this terminal to one on the workstation, until that ends.
func (c *cli) attach(ctx context.Context, id string) error {
	send := func(input api.TerminalInput) error {
		return c.client.Do(ctx, http.MethodPost, "/api/terminals/"+id+"/input", input)
	}
	if state, err := term.MakeRaw(int(os.Stdin.Fd())); err == nil {
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), state) }()
		cols, rows, _ := term.GetSize(int(os.Stdout.Fd()))
		_ = send(api.TerminalInput{Cols: uint16(cols), Rows: uint16(rows)}) // it keeps its default size
	}
	go func() {
		for keys := make([]byte, 4096); ; {
			if n, err := os.Stdin.Read(keys); err != nil || send(api.TerminalInput{Text: string(keys[:n])}) != nil {
				return
			}
		}
	}()
	for output, err := range api.Stream[api.TerminalOutput](ctx, c.client, "/api/terminals/"+id+"/output", api.TerminalCursor{}) {
		if _, gone := errors.AsType[*api.Problem](err); gone {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := os.Stdout.Write(output.Data); err != nil || output.Ended {
			return err
		}
	}
	return nil
}
