package cli

import (
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"reins/internal/api"
)

// maxKeyInput is more than the server takes, so that it can say that a key is too long.
const maxKeyInput = 16 << 10

func (c *cli) keysCommand() *cobra.Command {
	var key api.NewKey
	set := &cobra.Command{
		Use: "set NAME", Short: "Save a key, read from stdin, in the keychain", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			value, err := readSecret(cmd)
			if err != nil {
				return err
			}
			key.Value = string(value)
			return c.client.Do(cmd.Context(), http.MethodPut, "/api/keys/"+url.PathEscape(args[0]), key)
		},
	}
	set.Flags().BoolVar(&key.File, "file", false, "save it in reins.env, which only you can read, in place of the keychain")
	return group("keys", "Keep the agents' model keys", set,
		jsonFlag(&cobra.Command{
			Use: "list", Short: "Say which keys are set, and where; never their values", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return fetchAndShow(c, cmd, "/api/keys", func(keys []api.KeyPlace) {
					table("NAME\tAGENT\tWHERE", keys, func(key api.KeyPlace) []any { return []any{key.Name, key.Agent, key.Place} })
				})
			},
		}),
		&cobra.Command{
			Use: "remove NAME", Short: "Remove a key from the keychain and from reins.env", Args: cobra.ExactArgs(1),
			ValidArgsFunction: firstArgument(completeFrom(c, "/api/keys", func(key api.KeyPlace) string { return key.Name })),
			RunE: func(cmd *cobra.Command, args []string) error {
				return c.client.Do(cmd.Context(), http.MethodDelete, "/api/keys/"+url.PathEscape(args[0]), nil)
			},
		},
	)
}

// readSecret reads stdin, with no echo if someone is typing.
func readSecret(cmd *cobra.Command) ([]byte, error) {
	stdin := int(os.Stdin.Fd())
	if !term.IsTerminal(stdin) {
		return io.ReadAll(io.LimitReader(os.Stdin, maxKeyInput))
	}
	state, err := term.MakeRaw(stdin) // so that Ctrl+C is read here, and the echo always comes back
	if err != nil {
		return nil, err
	}
	defer func() { _ = term.Restore(stdin, state) }()
	value, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, cmd.ErrOrStderr()}, "").ReadPassword("Paste the key (it is not shown): ")
	return []byte(value), err
}
