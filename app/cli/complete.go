package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

// completeFrom completes a word from what a GET returns. Describe gives the word, a tab and a description.
func completeFrom[T any](c *cli, path string, describe func(T) string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (words []string, _ cobra.ShellCompDirective) {
		values, _ := api.Call[[]T](cmd.Context(), c.client, http.MethodGet, path, nil) // with no app there is nothing to offer
		for _, value := range values {
			words = append(words, printable(describe(value)))
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}

// firstArgument applies a completion to the first argument only.
func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, word)
	}
}
