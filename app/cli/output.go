package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"reins/internal/api"
)

// jsonFlag gives a command --json.
func jsonFlag(command *cobra.Command) *cobra.Command {
	command.Flags().Bool("json", false, "print JSON")
	return command
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json") // false for a command without the flag
	return wanted
}

// show prints a value as JSON if that was asked for, and otherwise for people.
func show[T any](cmd *cobra.Command, value T, forPeople func(T)) error {
	if wantsJSON(cmd) {
		return printJSON(value)
	}
	forPeople(value)
	return nil
}

// fetchAndShow is show for what a GET returns.
func fetchAndShow[T any](c *cli, cmd *cobra.Command, path string, forPeople func(T)) error {
	value, err := api.Call[T](cmd.Context(), c.client, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	return show(cmd, value, forPeople)
}

// copyReply prints what a GET returns, however large, as it arrives.
func (c *cli) copyReply(cmd *cobra.Command, path string) error {
	reply, err := c.client.Open(cmd.Context(), http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer reply.Close()
	_, err = io.Copy(os.Stdout, reply)
	return err
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// say prints a line that may hold an agent's words.
func say(format string, args ...any) { fmt.Println(printable(fmt.Sprintf(format, args...))) }

// table prints one row for each value, under headings that are separated by tabs.
func table[T any](headings string, values []T, row func(T) []any) {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, headings)
	for _, value := range values {
		var cells []string
		for _, cell := range row(value) {
			cells = append(cells, printable(strings.Join(strings.Fields(fmt.Sprint(cell)), " ")))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	w.Flush()
}

// printable shows the characters that would steer a terminal, or reorder what it shows, as escapes.
func printable(text string) string {
	return escaped(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
}

// exact also shows the characters that draw nothing or pass for a space, since a user approves what they see.
func exact(text string) string {
	const blankBraille = '\u2800'
	return escaped(text, func(r rune) bool {
		return !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) || r == blankBraille
	})
}

func escaped(text string, hidden func(rune) bool) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && hidden(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
