package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"reins/internal/api"
	"reins/project/edit"
	"reins/project/servers"
)

func (c *cli) mcpCommand() *cobra.Command {
	change := func(action, short string) *cobra.Command {
		return scopeFlag(scopeToPick, c.projectEdit(action+" NAME", short, cobra.ExactArgs(1), func(p inProject) (*edit.Plan, error) {
			return servers.Edit(p.setup, api.ServerEdit{Action: action, ServerRef: serverRef(p)})
		}))
	}
	test := scopeFlag(scopeToPick, c.projectRun("test NAME", "Start a server and list its tools", cobra.ExactArgs(1), testServer))
	test.Flags().Bool("trust", false, "trust the folder for this test")
	return group("mcp", "See and edit Junie's MCP servers",
		c.projectRun("list", "List the servers of every scope", cobra.NoArgs, listServers),
		c.defineServerCommand("add", "add NAME [-- COMMAND [ARG...]]", "Add a local server, or with --url a remote one"),
		c.defineServerCommand("change", "edit NAME [-- COMMAND [ARG...]]", "Change the parts of a server that are given"),
		change("enable", "Switch a server on"), change("disable", "Switch a server off"), change("remove", "Remove a server"),
		test,
	)
}

func serverRef(p inProject) api.ServerRef {
	return api.ServerRef{Name: p.args[0], Where: p.flag("scope")}
}

func listServers(p inProject) error {
	list := servers.List(p.setup)
	warn(list.Problems)
	return show(p.cmd, list.Servers, func(all []api.SetupServer) {
		table("NAME\tSCOPE\tSTATE\tRUNS", all, func(s api.SetupServer) []any {
			return []any{s.Name, s.Scope, pick(s.Enabled, "on", "off"), s.Runs}
		})
		for _, server := range all {
			sayAll(server.Name+" in "+server.Label+": ", server.Warnings...)
		}
		sayAll("\n", list.Notices...)
	})
}

func testServer(p inProject) error {
	if p.isSet("trust") {
		p.RequireTrust = func(string) error { return nil }
	}
	result, err := p.TestServer(p.cmd.Context(), p.setup, serverRef(p))
	if err != nil {
		return err
	}
	return show(p.cmd, result, func(api.ServerTest) {
		say("%s answered.", result.Server)
		table("TOOL\tDESCRIPTION", result.Tools, func(tool api.ServerTool) []any { return []any{tool.Name, tool.Description} })
	})
}

// serverFlags are the parts of a definition that the command line gives.
type serverFlags struct {
	url                 string
	env, headers, unset []string
	timeout             int
}

func (c *cli) defineServerCommand(action, use, short string) *cobra.Command {
	var given serverFlags
	oneName := func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash != -1 || len(args) != 1) {
			return errors.New("give the server's name, then -- and its command")
		}
		return nil
	}
	command := c.projectEdit(use, short, oneName, func(p inProject) (*edit.Plan, error) {
		change := api.ServerEdit{Action: action, ServerRef: serverRef(p)}
		var err error
		if action == "change" {
			if change.Definition, err = servers.Definition(p.setup, change.ServerRef); err != nil {
				return nil, err
			}
		}
		if err := given.apply(&change.Definition, p); err != nil {
			return nil, err
		}
		return servers.Edit(p.setup, change)
	})
	flags := command.Flags()
	flags.StringVar(&given.url, "url", "", "a remote server's address")
	flags.StringArrayVar(&given.env, "env", nil, "a variable, as NAME=VALUE")
	flags.StringArrayVar(&given.headers, "header", nil, "a header, as 'Name: value'")
	flags.IntVar(&given.timeout, "timeout", 0, "in milliseconds")
	if action == "change" {
		flags.StringArrayVar(&given.unset, "unset", nil, "a variable or header to drop")
	}
	return scopeFlag(pick(action == "add", scopeToWrite, scopeToPick), command)
}

func (f serverFlags) apply(definition *api.ServerDefinition, p inProject) (err error) {
	if f.url != "" {
		definition.URL, definition.Command, definition.Args = f.url, "", nil
	}
	if len(p.args) > 1 {
		definition.URL, definition.Command, definition.Args = f.url, p.args[1], p.args[2:]
	}
	if p.cmd.Flags().Changed("timeout") {
		definition.Timeout = f.timeout
	}
	for _, name := range f.unset {
		_, isVariable := definition.Env[name]
		if _, isHeader := definition.Headers[name]; !isVariable && !isHeader {
			return fmt.Errorf("it has no variable or header %q; `reins project mcp list --json` shows them", name)
		}
		delete(definition.Env, name)
		delete(definition.Headers, name)
	}
	if definition.Env, err = withPairs(definition.Env, f.env, "=", "--env"); err != nil {
		return err
	}
	definition.Headers, err = withPairs(definition.Headers, f.headers, ":", "--header")
	return err
}

func withPairs(values map[string]string, pairs []string, separator, flag string) (map[string]string, error) {
	if values == nil {
		values = map[string]string{}
	}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, separator)
		if !ok {
			return nil, usageError{fmt.Errorf("%s needs a name, %q and a value", flag, separator)}
		}
		values[name] = strings.TrimLeft(value, " ")
	}
	return values, nil
}
